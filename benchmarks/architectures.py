"""Performer's error against softmax attention, and ELMo's word senses and tagging beside another encoder's.

    python benchmarks/architectures.py error
    python benchmarks/architectures.py senses MODEL...
    HUBKIT_TEST_DATA=DIR python benchmarks/architectures.py pos|entities MODEL... [--epochs 3] [--seeds 1]

For an equal time, make each MODEL with `hubkit train CORPUS --tokenizer TOKENIZER --time 2m --architecture NAME`.
"""

import argparse
import os
from itertools import product
from pathlib import Path

import numpy as np
import torch

from hubkit.models.forward import hidden_states
from hubkit.models.loading import load_model
from hubkit.models.performer import favor_attention, orthogonal_features
from hubkit.tasks.assess import assess_task
from hubkit.tasks.suite import open_tasks

# Model-written. Each word has two senses, with four sentences for each.
SENSES = {
    "banco": (
        "Pidió un préstamo al _ para pagar la casa.|Guarda todo su dinero en el _ desde hace años.|"
        "El director del _ firmó el cheque.|Debe mil pesos a un _ extranjero.",
        "Se sentó en un _ del parque a leer.|El viejo dormía sobre el _ de piedra.|"
        "Se levantó del _ y cruzó el jardín.|Pintaron de verde el _ de madera.",
    ),
    "vela": (
        "Encendió una _ porque no había luz.|La llama de la _ temblaba en el altar.|"
        "Apagó la _ y se metió en la cama.|Compró una _ de cera para la iglesia.",
        "El viento hinchó la _ del barco.|Los marineros izaron la _ al salir del puerto.|"
        "La tormenta rasgó una _ de la nave.|Vieron en el mar una _ que se acercaba a la costa.",
    ),
    "cura": (
        "Fue a confesarse con el _ del pueblo.|Su tío era _ y decía misa los domingos.|"
        "Llamaron a un _ para bautizar al niño.|El señor _ salió de la iglesia.",
        "Esa enfermedad no tiene _ todavía.|Los médicos buscan una _ para el cáncer.|"
        "El reposo es la mejor _ contra la fiebre.|La enfermera le hizo la _ de la herida.",
    ),
    "planta": (
        "Regó la _ que crecía en el jardín.|Las hojas de esta _ son venenosas.|"
        "Sembró una _ que da flores rojas.|La raíz de la _ absorbe el agua.",
        "Vive en la segunda _ del edificio.|Subió por la escalera a la _ alta.|"
        "La casa tiene una sola _ y un patio.|El ascensor paró en la última _ del hotel.",
    ),
    "carta": (
        "Escribió una _ a su madre.|El correo trajo la _ esta mañana.|"
        "Leyó la _ y la guardó en el sobre.|Recibí una _ de mi hermano.",
        "Sacó una _ de la baraja.|El jugador tiró la _ y ganó la partida.|"
        "El as es la _ más alta del juego.|Hizo trampa con una _ escondida en la manga.",
    ),
    "hoja": (
        "Cayó una _ seca del árbol.|La oruga se comió la _ verde.|"
        "El viento arrancó la última _ de la rama.|Echa una _ de laurel en la sopa.",
        "Escribió su nombre en una _ de papel.|Arrancó una _ del cuaderno.|"
        "Firme en la última _ del contrato.|Pasó la _ y siguió leyendo el libro.",
    ),
    "sierra": (
        "Cortó la tabla con una _ afilada.|El carpintero guardó la _ y el martillo.|"
        "Los dientes de la _ estaban gastados.|Compró una _ eléctrica para el taller.",
        "Nevó toda la noche en la _ y en el valle.|Los pastores subieron a la _ con el ganado.|"
        "El río nace en una _ muy alta.|El sol se puso detrás de la _ lejana.",
    ),
    "muñeca": (
        "La niña jugaba con su _ de trapo.|Le regalaron una _ con un vestido azul.|"
        "Peinaba a la _ y la acostaba en la cuna.|En la tienda venden una _ que habla.",
        "Se rompió la _ al caer del caballo.|Lleva el reloj en la _ izquierda.|"
        "El médico le tomó el pulso en la _ y calló.|Le duele la _ de tanto escribir.",
    ),
}


def error():
    """Relative error on 1,024 tokens and a head of 64, over 20 draws. A larger spread is a sharper attention."""
    torch.manual_seed(0)
    for spread, count in product((0.25, 0.5, 1), (16, 64, 128, 256, 1024, 4096)):
        errors = []
        for query, key, value in torch.randn(20, 3, 1, 1, 1024, 64):
            given = spread * query, spread * key, value
            exact = torch.nn.functional.scaled_dot_product_attention(*given)
            estimate = favor_attention(*given, orthogonal_features(count, 64), None)
            errors.append(((estimate - exact).norm() / exact.norm()).item())
        print(f"spread {spread}, {count} features: {np.mean(errors):.3f}")


@torch.no_grad()
def senses(model):
    """The cosine between a word's vectors in two sentences. A word of several tokens has their mean."""
    loaded, rows = load_model(model, "encoder"), []

    def vector(frame, word):
        encoded, start = loaded.tokenizer(frame.replace("_", word), return_tensors="pt"), frame.index("_")
        states = hidden_states(loaded.model.base_model, encoded.input_ids, encoded.attention_mask.bool())[0]
        return states[encoded.char_to_token(start) : encoded.char_to_token(start + len(word) - 1) + 1].mean(0)

    for word, both in SENSES.items():
        vectors = torch.stack([vector(frame, word) for frames in both for frame in frames.split("|")])
        first, second = torch.triu_indices(8, 8, 1)
        cosines, alike = torch.cosine_similarity(vectors[first], vectors[second]), first // 4 == second // 4
        same, other = cosines[alike], cosines[~alike]
        rows.append([same.mean(), other.mean(), (same[:, None] > other).float().mean()])
        print("{} {}: same sense {:.3f}, other {:.3f}, AUC {:.2f}".format(model, word, *rows[-1]))
    means, spread = np.mean(rows, 0), np.std(rows, 0, ddof=1)[2] / len(rows) ** 0.5
    print("{}: same sense {:.3f}, other {:.3f}, AUC {:.2f} (standard error {:.2f})".format(model, *means, spread))


def tagging(model, task, **options):
    [view] = open_tasks([f"suite:{task}"], "es", Path(os.environ["HUBKIT_TEST_DATA"]) / "tasks")
    result = assess_task(model, view, **options)
    score, rows = result.scores[result.metric], f"{result.training.train_rows} sentences, tested on {result.rows}"
    print(f"{model}: {result.metric} {score.value:.3f} ({score.low:.3f} to {score.high:.3f}), {rows}", result.baselines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", choices=["error", "senses", "pos", "entities"])
    parser.add_argument("models", nargs="*")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--train-rows", type=int)
    options = vars(parser.parse_args())
    figure, models = options.pop("figure"), options.pop("models")
    if figure == "error":
        error()
    for model in models:
        senses(model) if figure == "senses" else tagging(model, figure, **options)
