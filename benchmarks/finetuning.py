"""Fine-tuning beside `Trainer` with dynamic padding: the same windows, batch, rate, epochs and precision.

Both sides check validation after each epoch and keep the best weights in memory. Trainer writes no checkpoint.

    HUBKIT_TEST_DATA=DIR python benchmarks/finetuning.py [--model MODEL] [--seeds 3] [--precision fp32]
"""

import argparse
import copy
import os
import tempfile
import time
from pathlib import Path

import numpy as np
import transformers

import hubkit
from hubkit.tasks.data import read_task
from hubkit.tasks.settings import TaskSettings
from hubkit.tasks.suite import open_tasks
from hubkit.tasks.tuner import Trial, Tuner, load_encoder

SIZES = {"topic": {"epochs": 4}, "entities": {"epochs": 2, "train_rows": 1000, "test_rows": 400}}
IGNORED = -100


def trainer_rows(tuner, windows, examples):
    rows = []
    for window in windows:
        target, number_of = examples[window.example].target, tuner.task.label_ids
        if tuner.data.task.name == "tagging":
            labels = np.full(len(window.ids), IGNORED)
            labels[window.read] = [number_of[target[word]] for word in window.words]
        else:
            labels = np.array(number_of[target])
        rows.append({"input_ids": window.ids.tolist(), "labels": labels.tolist()})
    return rows


def with_trainer(tuner, seed, folder):
    model, data, recipe = tuner.new_model(seed), tuner.data, tuner.recipe
    best = {"score": -1}

    def select(found):
        predictions = [[] for _ in data.validation]
        for window, logits in zip(tuner.validation, found.predictions, strict=True):
            if data.task.name == "tagging":
                predictions[window.example] += [data.task.labels[tag] for tag in logits[window.read].argmax(-1)]
            else:
                predictions[window.example] = data.task.labels[logits.argmax()]
        score = tuner.main_score(predictions, data.validation)
        if score >= best["score"]:
            best.update(score=score, weights=copy.deepcopy(model.state_dict()))
        return {"score": score}

    arguments = transformers.TrainingArguments(
        folder,
        num_train_epochs=recipe.epochs,
        learning_rate=recipe.learning_rate,
        per_device_train_batch_size=recipe.batch_size,
        per_device_eval_batch_size=recipe.batch_size,
        warmup_steps=0.1,
        weight_decay=0.01,
        bf16=tuner.hardware.precision == "bf16",
        fp16=tuner.hardware.precision == "fp16",
        use_cpu=tuner.hardware.device.type == "cpu",
        eval_strategy="epoch",
        save_strategy="no",
        disable_tqdm=True,
        seed=seed,
    )
    tagging = data.task.name == "tagging"
    collator = transformers.DataCollatorForTokenClassification if tagging else transformers.DataCollatorWithPadding
    trainer = transformers.Trainer(
        model,
        arguments,
        data_collator=collator(tuner.loaded.tokenizer),
        train_dataset=trainer_rows(tuner, tuner.train, data.train),
        eval_dataset=trainer_rows(tuner, tuner.validation, data.validation),
        compute_metrics=select,
    )
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.train()
    trainer.accelerator.unwrap_model(model, keep_fp32_wrapper=False).load_state_dict(best["weights"])
    return model


def compare(tuner, seeds, folder):
    sides = {
        "hubkit": lambda seed: tuner.run(Trial(seed)).model,
        "Trainer": lambda seed: with_trainer(tuner, seed, folder),
    }
    found = {side: [] for side in sides}
    for seed in range(seeds):
        for side, run in sides.items():
            wall, processor = time.perf_counter(), time.process_time()
            model = run(seed)
            spent = time.perf_counter() - wall, time.process_time() - processor
            found[side].append((*spent, tuner.main_score(tuner.predict_test(model)["model"], tuner.data.test)))
    print(
        f"{tuner.data.identity.name}, {tuner.hardware.precision}, {tuner.hardware.processors} x {tuner.hardware.name}"
    )
    for side, runs in found.items():
        wall, processor, score = np.mean(runs, 0)
        each = " ".join(f"{run[2]:.3f}" for run in runs)
        print(f"  {side:8} {wall:6.1f} s {processor:6.1f} CPU-s  {tuner.task.main_metric} {score:.3f} ({each})")
    ratios = np.mean(found["Trainer"], 0) / np.mean(found["hubkit"], 0)
    print(f"  Trainer takes {ratios[0]:.2f} times as long ({ratios[1]:.2f} in CPU time)", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="by default, a tiny RoBERTa pretrained here for 100 steps")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--task", choices=SIZES, action="append")
    given, data = parser.parse_args(), Path(os.environ["HUBKIT_TEST_DATA"])
    with tempfile.TemporaryDirectory() as folder:
        model = given.model
        if model is None:
            [source] = (data / "corpus" / "es").glob("wikipedia_mlqa*")
            corpus = hubkit.build_dataset(source, out=f"{folder}/corpus", language="es", license="cc-by-sa-3.0")
            model = hubkit.train(corpus, out=f"{folder}/model", size="tiny", steps=100)
        for name in given.task or SIZES:
            settings = TaskSettings(precision=given.precision, **SIZES[name])
            [view] = open_tasks([f"suite:{name}"], "es", data / "tasks")
            compare(Tuner(load_encoder(model), read_task(view, settings), settings), given.seeds, folder)


if __name__ == "__main__":
    main()
