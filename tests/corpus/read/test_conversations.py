import json
import random

import pytest
from chat_files import ENCRYPTED, REFUSED, WRITERS, android_text, telegram_account, telegram_chat
from reading import read_file, saved, texts, zipped

from hubkit import build_dataset
from hubkit.core.errors import HubkitError
from hubkit.corpus.read import conversations
from hubkit.corpus.read.documents import read_documents
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.gather import gather
from hubkit.corpus.read.limits import Unusable
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.read.settings import ReadSettings

SETTINGS = ReadSettings.parse({})
SPEAKERS = ["Inés Ticona", "Beto Arancibia"]
SAID = ["¿Ya llegó el camión del agua?", "Todavía no, ines, sigue en el puente.", "Avísame pues, BETO.", "Te aviso."]
HIDDEN = [
    "[SPEAKER_1]: ¿Ya llegó el camión del agua?",
    "[SPEAKER_2]: Todavía no, [SPEAKER_1], sigue en el puente.",
    "[SPEAKER_1]: Avísame pues, [SPEAKER_2].",
    "[SPEAKER_2]: Te aviso.",
]


def lines(folder, content, name="a.txt", **options):
    return "\n".join(texts(folder, name, content, **options)).split("\n")


def android(*entries):
    return "".join(f"2/3/26, 9:14 - {entry}\n" for entry in entries)


def noted(path):
    notes = Notes()
    return [text for frame in read_documents(SourceFile.at(path), SETTINGS, notes) for text in frame["text"]], notes


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_talk(tmp_path, name):
    path = tmp_path / name.format(name=SPEAKERS[0])
    WRITERS[name](path, SPEAKERS, SAID)
    [file] = [file for file in gather(path, tmp_path / "work", SETTINGS).files if file.suffix not in (".vcf", ".jpg")]
    notes = Notes()
    [frame] = read_documents(file, SETTINGS, notes)
    assert frame["text"].to_list() == ["\n".join(HIDDEN)] and notes.conversation


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", [name for name in WRITERS if not name.endswith(".zip")])
def test_no_part_of_a_name_stays(tmp_path, name, seed):
    chance = random.Random(seed)
    parts = ["".join(chance.choice("bcdfgkrtvz") + chance.choice("aeiou") for _ in range(4)).title() for _ in range(8)]
    speakers = [f"{first} {last}" for first, last in zip(parts[::2], parts[1::2], strict=True)]
    spell = [str, str.lower, str.upper, lambda part: f"@{part}", lambda part: f"_{part}_"]
    said = [f"Ayer vi a {chance.choice(spell)(chance.choice(parts))} con {number} cabras." for number in range(40)]
    WRITERS[name](path := tmp_path / name.format(name="x"), speakers, said)
    text = "\n".join(read_file(path)["text"])
    assert not [part for part in parts if part.lower() in text.lower()] and text.count("cabras") == 40


@pytest.mark.parametrize(
    "stamp",
    [
        "2/3/26, 9:14 - ",
        "02/03/2026 21:14 - ",
        "2/3/2026, 9:14\u202fp.\xa0m. - ",
        "2/3/26 9:14 a. m. - ",
        "2/3/26, 9:14 de la noche - ",
        "3/2/26, 9:14 PM - ",
        "02.03.26, 09.14 – ",
        "2026-03-02, 9:14 a.m. - ",
        "2026/3/2 下午9:14 - ",
        "[2/3/26, 9:14:05] ",
        "\u200e[02-03-2026 9:14:05\u202fp.\u202fm.] ",
        "[2.3.2026 klo 9.14.05] ",
        "[9:14 p. m., 2/3/2026] ",
        "[2/3 9:14] ",
        "2/3/16 21:14:05: ",
    ],
)
@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_date_and_clock_forms(tmp_path, stamp, encoding, end):
    text = f"{stamp}Inés: Lleva esto:\n\nNota: sal y pan\n{stamp}Beto: Ya\n".replace("\n", end)
    assert lines(tmp_path, text.encode(encoding)) == [
        "[SPEAKER_1]: Lleva esto:",
        "",
        "Nota: sal y pan",
        "[SPEAKER_2]: Ya",
    ]


def test_one_message_is_a_chat_and_notices_alone_are_no_text(tmp_path):
    assert lines(tmp_path, android("Inés: Hola")) == ["[SPEAKER_1]: Hola"]
    with pytest.raises(Unusable, match="no text"):
        lines(tmp_path, android(ENCRYPTED, "Inés añadió a Beto"))


@pytest.mark.parametrize(
    ("said", "published"),
    [
        ("Rosa, ven. Hola rosa, ¿y huaman?", "[SPEAKER_1], ven. Hola [SPEAKER_1], ¿y [SPEAKER_1]?"),
        ("Me dio una rosa, la rosa roja", "Me dio una rosa, la rosa roja"),
        ("Mi tía vino con la tía charo y la Rosita", "Mi tía vino con la [SPEAKER_2] y la [SPEAKER_1]"),
        ("Charoooo, el diego de la cruz y la cruz", "[SPEAKER_2], el [SPEAKER_3] y la cruz"),
        ("Llevó cruz y velas a Cruz", "Llevó cruz y velas a [SPEAKER_3]"),
        ("Diego no, Diego Soto", "[NAME] no, [SPEAKER_4]"),
        ("Llama al 900111222 o a @51900111222", "Llama al [SPEAKER_5] o a [SPEAKER_5]"),
        ("Amig@s: @pepe_87 y @\u2068Noemí Paco\u2069, noemi", "Amig@s: [NAME] y [NAME], [NAME]"),
        ("Wilmer y yeni saben de los cuyes", "[NAME] y [NAME] saben de [GROUP]"),
        ("Es rosa.huaman@example.org", "Es rosa.huaman@example.org"),
        ("Voy a https://maps.app.goo.gl/abc o -12.04641, -77.04282", "Voy a [LOCATION] o [LOCATION]"),
        ("Entra en https://chat.whatsapp.com/AbC", "Entra en [LINK]"),
        ("Mejor mañana <Se editó este mensaje.>", "Mejor mañana"),
        ("Besser morgen <Diese Nachricht wurde bearbeitet>", "Besser morgen"),
        ("IMG-20260302-WA0001.jpg (archivo adjunto)\nMira mi gato", "Mira mi gato"),
        ("Te quiero <3 mucho >.<", "Te quiero <3 mucho >.<"),
    ],
)
def test_what_a_message_names_is_hidden_and_ordinary_words_stay(tmp_path, said, published):
    senders = ["Rosa Huamán", "Tía Charo", "Diego de la Cruz", "Diego Soto", "\u202a+51 900 111 222\u202c"]
    notices = ["Tía Charo añadió a Wilmer y yeni", 'Tía Charo cambió el asunto de "Viaje: 2026" a "Los Cuyes"']
    chat = android(*notices, *(f"{sender}: Hola" for sender in senders), f"Diego Soto: {said}")
    assert lines(tmp_path, chat)[5:] == [f"[SPEAKER_4]: {published}"]


def test_notices_are_dropped_and_counted(tmp_path):
    marks = [
        "<Multimedia omitido>",
        "<Medien ausgeschlossen>",
        "Se eliminó este mensaje.",
        "You deleted this message",
        "null",
        "ubicación: https://maps.google.com/?q=-12.04,-77.04",
        "Standort: https://maps.google.com/?q=52.5,13.4",
        "ubicación en tiempo real compartida",
        "Eusebio Llanos.vcf (archivo adjunto)",
        "Análisis de Inés.pdf (archivo adjunto)\nAnálisis de Inés.pdf",
        "ENCUESTA:\n¿Vienes?\nOPCIÓN: Sí (2 votos)",
    ]
    entries = [ENCRYPTED, "Inés adicionou Zacarias", *(f"Inés: {mark}" for mark in marks), "Beto: Eusebio y Zacarías"]
    rows, notes = noted(saved(tmp_path, "a.txt", android(*entries)))
    assert rows == ["[SPEAKER_2]: [NAME] y [NAME]"]
    assert [(one.kind, one.number) for one in notes.removed_parts] == [("chat_notice", len(entries) - 1)]


def test_an_iphone_marks_its_notices_in_any_language(tmp_path):
    entries = [
        "Os Primos: \u200eAs mensagens e as ligações são protegidas com a criptografia de ponta a ponta.",
        "Os Primos: \u200eLucas adicionou Iara",
        "Bia: \u200eMensagem apagada",
        "Bia: laudo.pdf • \u200e2 páginas \u200edocumento omitido",
        "Bia: Olha a mensagem \u200eimagem ocultada",
        "~\u202fCaio: Iara e Lucas saíram de Os Primos, caio \u200e<Mensagem editada>",
    ]
    assert lines(tmp_path, "".join(f"[02/03/2026, 09:14:05] {entry}\r\n" for entry in entries)) == [
        "[SPEAKER_1]: Olha a mensagem",
        "[SPEAKER_2]: [NAME] e [NAME] saíram de [GROUP], [SPEAKER_2]",
    ]


def test_who_never_answers_is_known_from_the_file_name(tmp_path):
    chat = android("Inés: Hola Eusebio")
    assert lines(tmp_path, chat, "Chat de WhatsApp con Eusebio Llanos.txt") == ["[SPEAKER_1]: Hola [NAME]"]


def test_names_without_spaces_or_capitals(tmp_path):
    chat = android("王小明: 你好", "सीता: 我是王小明的朋友", "王小明: नमस्ते सीता जी")
    assert lines(tmp_path, chat)[1:] == ["[SPEAKER_2]: 我是[SPEAKER_1]的朋友", "[SPEAKER_1]: नमस्ते [SPEAKER_2] जी"]


def test_a_longer_export_keeps_its_rows_and_numbers_say_nothing_of_names(tmp_path):
    said = [f"El mensaje {number} " + "dice algo más " * 20 for number in range(90)]
    before = texts(tmp_path, "a.txt", android_text(SPEAKERS, said[:50]))
    after = texts(tmp_path, "a.txt", android_text(SPEAKERS, said) + android("Abel: Soy nuevo"))
    assert len(before) == 10 and after[:10] == before and after[-1] == "[SPEAKER_3]: Soy nuevo"
    assert texts(tmp_path, "a.txt", android_text(["Zoila", "Abel"], said[:50])) == before


def test_default_cleaning_keeps_every_stretch_of_short_talk(tmp_path):
    chance, short = random.Random(0), ["sí", "jaja", "ya", "👍", "no sé", "ok", "¿y?", "voy", "dale", "a las 5"]
    path = saved(tmp_path, "a.txt", android_text(SPEAKERS, chance.choices(short, k=200)))
    built = build_dataset(path, language="es", license="cc0-1.0", out=tmp_path / "out")
    published = [text for file in (built.path / "data").iterdir() for text in read_file(file)["text"]]
    assert sorted(published) == sorted(read_file(path)["text"]) and len(published) == 20


def test_what_came_with_a_chat_is_not_read(tmp_path):
    chat = android("Inés: Análisis.txt (archivo adjunto)", "Beto: Gracias")
    saved(tmp_path, "in/t/result.json", json.dumps(telegram_chat(SPEAKERS, SAID)))
    for name in ("t/files/notas.txt", "files/cuento.txt", "Análisis.txt"):
        saved(tmp_path, f"in/{name}", "Un texto")
    saved(tmp_path, "in/z.zip", zipped({"_chat.txt": chat, "Análisis.txt": "Glucosa alta"}))
    found = gather(tmp_path / "in", tmp_path / "work", SETTINGS)
    assert found.unused == dict.fromkeys(["t/files/notas.txt", "z.zip/Análisis.txt"], conversations.ATTACHED)
    assert len(found.files) == 4


@pytest.mark.parametrize("name", ["Inés.vcf", "Inés.txt"])
def test_a_contact_card_is_never_text(tmp_path, name):
    with pytest.raises(Unusable, match="contact card"):
        texts(tmp_path, name, "BEGIN:VCARD\nFN:Inés\nEND:VCARD\n")


def test_telegram_gives_only_what_was_said(tmp_path):
    export = telegram_account(SPEAKERS, SAID)
    common = {"type": "message", "date": "2026-03-01T22:00:00", "from": None, "from_id": "user7"}
    entities = [{"type": "mention", "text": "@elbeto"}, " y ", {"type": "mention_name", "text": "Noemí", "user_id": 9}]
    export["chats"]["list"][0]["messages"] += [
        common | {"text": entities},
        common | {"text": "Lo dijo Eusebio", "forwarded_from": "Eusebio Llanos"},
        common | {"text": "", "location_information": {"latitude": -12.04, "longitude": -77.04}},
    ]
    export["chats"]["list"] += [{"type": "saved_messages", "id": 100, "messages": [common | {"text": "clave: 1234"}]}]
    rows, notes = noted(saved(tmp_path, "result.json", json.dumps(export)))
    assert rows == ["\n".join([*HIDDEN, "[SPEAKER_3]: [NAME] y [NAME]", "[SPEAKER_3]: Lo dijo [NAME]"])]
    assert notes.removed_parts[0].number == 3
    del export["chats"]
    with pytest.raises(Unusable, match="no text"):
        texts(tmp_path, "result.json", json.dumps(export))


def test_telegrams_pages_are_refused_with_advice(tmp_path):
    REFUSED["messages.html"](tmp_path / "messages.html", SPEAKERS, SAID)
    with pytest.raises(Unusable, match="format JSON"):
        read_file(tmp_path / "messages.html")


@pytest.mark.parametrize(
    "label",
    [
        "{}: ",
        "{}:\n",
        "- {}: ",
        "{}.- ",
        "{}.—",
        "{} (00:12): ",
        "{} [00:00:12]: ",
        "0:12 {}: ",
        "{}  0:12\n",
        "[{}] 10:02:03\n",
        "10:02:03 De {} a Todos:\n\t",
        "{}, [02.03.26 09:14]\n",
        "7 {}: ",
        "\x1b[32m{}\x1b[0m: \0",
        "\u200e{}: ",
    ],
)
def test_label_forms(tmp_path, label):
    assert lines(tmp_path, "\n".join(label.format(SPEAKERS[n % 2]) + said for n, said in enumerate(SAID))) == HIDDEN


def test_a_header_goes_and_its_people_are_hidden(tmp_path):
    header = (
        "Entrevista a Noemí Paco\nInformante: Eusebio Llanos, 67 años\nEntrevistadora: Inés Ticona\nLugar: Puno\n\n"
    )
    talk = "ENTREVISTADORA: ¿Y usted, don Eusebio? [00:01:05]\nINFORMANTE: Nací en Puno, Inés, como Noemí.\n"
    assert lines(tmp_path, header + talk) == [
        "[SPEAKER_1]: ¿Y usted, don [NAME]?",
        "[SPEAKER_2]: Nací en Puno, [NAME], como [NAME].",
    ]


def test_a_greeting_is_no_header_and_a_title_takes_no_ordinary_word(tmp_path):
    talk = "Cosecha Anual\nENTREVISTADOR: Hola Inés, empecemos\nINÉS: La cosecha anual fue buena.\n"
    assert lines(tmp_path, talk) == [
        "[SPEAKER_1]: Hola [SPEAKER_2], empecemos",
        "[SPEAKER_2]: La cosecha anual fue buena.",
    ]


def test_a_voice_goes_on_across_cues(tmp_path):
    cues = ["<v.fuerte Inés>Mañana\niremos", "iremos\nal río.</v> <v Beto>¿Sí, Inés?"]
    vtt = "WEBVTT\n" + "".join(f"\n00:0{n}.000 --> 00:0{n}.900\n{cue}\n" for n, cue in enumerate(cues))
    assert lines(tmp_path, vtt, "a.vtt") == ["[SPEAKER_1]: Mañana iremos al río.", "[SPEAKER_2]: ¿Sí, [SPEAKER_1]?"]


def test_many_speakers_of_few_words_are_no_records(tmp_path):
    talk = "Inés: ¡Corre!\nBeto: Ya voy.\nNoemí: ¿Adónde?\nAbel: Al río.\n" * 2
    assert lines(tmp_path, talk)[3] == "[SPEAKER_4]: Al río."


def test_a_wrapped_line_is_no_turn(tmp_path):
    talk = "Inés: Vino el alcalde y nos\ndijo: no hay agua.\nBeto: ¿Eso dijo?\nInés: Eso mismo nos dijo.\n"
    assert " ".join(lines(tmp_path, talk)).count("dijo") == 3


def test_the_prose_before_a_transcript_stays(tmp_path):
    prose = "Este estudio trata del agua. " * 80 + "Habla Ticona."
    talk = [f"{SPEAKERS[n % 2]}: {said}" for n, said in enumerate(SAID)]
    assert lines(tmp_path, "\n".join([prose, *talk])) == [prose.replace("Ticona", "[SPEAKER_1]"), *HIDDEN]


TALK = "LAURA: ¿Quién llama a estas horas?\nDON GIL: Soy yo, que vuelvo del molino.\n" * 3
NO_CONVERSATIONS = {
    "play": "ACTO PRIMERO\n\n" + TALK,
    "cast": "El molino\n\nPERSONAJES\nLaura\nDon Gil\n\n" + TALK.replace(": ", ".—"),
    "press": "Versión estenográfica\n\n" + TALK,
    "parliament": "El señor PRESIDENTE: Tiene la palabra.\nLa señora RUIZ: Gracias, con la venia.\n" * 3,
    "glossary": "Chacra: campo de cultivo.\nChacra: granja pequeña.\nGuagua: niño de pecho.\nYapa: lo que se añade.\n",
    "notes": "Abra la tapa.\nNota: está caliente.\nCierre la tapa.\nAviso: no la fuerce.\nNota: ya está fría.\n",
    "mail": "De: Ventas\nPara: Compras\nAsunto: El pedido de marzo\n\nYa salió el pedido.\n" * 3,
    "recipes": "Ingredientes: dos papas y sal.\nPreparación: se hierven con la sal.\n" * 3,
    "questions": "Pregunta: ¿Cuándo abre la oficina?\nRespuesta: Abre todos los lunes.\n" * 3,
    "records": "Izena: Txakurra\nKolorea: beltza\nPisua: 12 kg\nHerria: Eibar\n" * 3,
    "log": "2026-03-02 09:14:01 - INFO: started the server\n2026-03-02 09:14:02 - ERROR: the disk is full\n" * 3,
    "diary": "2/3/26, 9:14 - Fui al mercado.\n3/3/26, 9:20 - Llovió todo el día.\n",
    "agenda": "9:00 Apertura: palabras de bienvenida\n10:00 Taller: tejidos de lana\n11:00 Pausa: café y pan\n",
}


@pytest.mark.parametrize("kind", NO_CONVERSATIONS)
def test_other_labelled_text_is_left_alone(tmp_path, kind):
    rows, notes = noted(saved(tmp_path, "a.txt", NO_CONVERSATIONS[kind]))
    assert " ".join(rows).split() == NO_CONVERSATIONS[kind].split() and not notes.conversation


def test_a_doubtful_file_gets_pseudonyms_and_the_option_decides(tmp_path, capsys):
    assert lines(tmp_path, TALK)[0].startswith("[SPEAKER_1]: ") and "--speakers keep" in capsys.readouterr().err
    assert lines(tmp_path, TALK, speakers="keep")[0].startswith("LAURA: ")
    assert lines(tmp_path, NO_CONVERSATIONS["play"], speakers="pseudonyms")[0].startswith("[SPEAKER_1]: ")
    assert lines(tmp_path, android(ENCRYPTED, "Inés: Hola"), speakers="keep") == ["Inés: Hola"]


def test_a_cell_is_searched_for_a_chat_and_for_a_transcript_only_if_asked(tmp_path):
    cells = ["Un texto: sin más.", android_text(SPEAKERS, SAID), TALK]
    table = "\n".join(json.dumps({"text": cell}) for cell in cells)
    assert texts(tmp_path, "a.jsonl", table) == [cells[0], "\n".join(HIDDEN), TALK]
    assert "LAURA" not in texts(tmp_path, "a.jsonl", table, speakers="pseudonyms")[2]
    by_line = "\n".join(json.dumps({"text": line}) for line in cells[1].splitlines())
    assert texts(tmp_path, "a.jsonl", by_line) == ["", "", *HIDDEN, ""]


def test_a_conversation_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(conversations, "MAX_WHOLE", 100)
    with pytest.raises(HubkitError, match="shorter period"):
        texts(tmp_path, "a.txt", android_text(SPEAKERS, SAID))


def test_a_name_goes_and_its_suffix_stays(tmp_path):
    said = "Wilsonpe, Wilson Ovelarndive, wilsongui, Anawan, Rosarekin, Wilsonille. Analiza el Rosario."
    chat = android("Wilson Ovelar: Hola", "Ana: Hola", f"Rosa: {said}")
    assert lines(tmp_path, chat)[2] == (
        "[SPEAKER_3]: [SPEAKER_1]pe, [SPEAKER_1]ndive, [SPEAKER_1]gui, [SPEAKER_2]wan, [SPEAKER_3]rekin, "
        "[SPEAKER_1]ille. Analiza el Rosario."
    )


@pytest.mark.parametrize(
    ("name", "content", "last"),
    [
        ("a.txt", "Inés: ¿Cómo era el pueblo?\nAbel: Era chico.", "[SPEAKER_2]: Era chico."),
        ("Abel Llanos.txt", "Abel: Los Llanos somos de aquí.", "[SPEAKER_1]: Los [NAME] somos de aquí."),
        ("abel_1.txt", "Marzo\nInés: ¿Y el pueblo?\nAbel: Era chico.\nCreció.\nMucho.", "Mucho."),
        ("Puno.txt", "Puno: Historia de un pueblo\nEra chico.", None),
        ("a.txt", "Chacra: Campo de cultivo.\nTambo: Posada.\nYapa: Añadido.", None),
    ],
)
def test_a_short_exchange_is_a_transcript(tmp_path, name, content, last):
    rows, notes = noted(saved(tmp_path, name, content))
    assert notes.conversation == bool(last) and rows[0].endswith(last or content)


@pytest.mark.parametrize(
    ("folder", "chat", "is_export"),
    [
        ("WhatsApp Chat - Los Cuyes", "_chat.txt", True),
        ("Chat de WhatsApp con Inés (1)", "Chat de WhatsApp con Inés.txt", True),
        ("WhatsApp-Chat mit Inés", "WhatsApp-Chat mit Inés.txt", True),
        ("ChatExport_2026-03-02", "result.json", True),
        ("Textos de WhatsApp", "Chat de WhatsApp con Inés.txt", False),
    ],
)
def test_every_other_file_of_an_export_is_attached(tmp_path, folder, chat, is_export):
    talk = json.dumps(telegram_chat(SPEAKERS, SAID)) if chat == "result.json" else android_text(SPEAKERS, SAID)
    members = {chat: talk, "notas.txt": "Glucosa alta", "más.zip": zipped({"b.txt": "Otra nota"})}
    for name, content in members.items():
        saved(tmp_path, f"{folder}/{name}", content)
    for source in (tmp_path / folder, saved(tmp_path, f"{folder}.zip", zipped(members))):
        found = gather(source, tmp_path / "work", SETTINGS)
        assert (len(found.files), len(found.unused)) == ((1, 2) if is_export else (3, 0))
        assert any(file.name.endswith(chat) for file in found.files)


def test_only_stretches_of_talk_are_marked_as_able_to_grow(tmp_path):
    assert read_file(saved(tmp_path, "a.txt", android_text(SPEAKERS, SAID)))["_may_have_grown"].all()
    assert "_may_have_grown" not in read_file(saved(tmp_path, "b.txt", "Un cuento.")).columns
