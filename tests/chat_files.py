"""Writers of every kind of conversation that hubkit reads, as the apps lay them out.

`WRITERS` maps a file's name, with `{name}` where the app puts a speaker's, to `write(path, speakers, messages)`.
The speakers take turns, so give two or more, and at least twice as many messages.
"""

import html
import json
import zipfile
from itertools import cycle

import docx
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

ENCRYPTED = "Los mensajes y las llamadas están cifrados de extremo a extremo. Ni siquiera WhatsApp puede leerlos."


def turns(speakers, messages):
    """Each message with its number and its speaker."""
    return [(number, *turn) for number, turn in enumerate(zip(cycle(speakers), messages, strict=False))]


def android_text(speakers, messages):
    lines = [
        f"1/3/26, 9:00 a.\u202fm. - {ENCRYPTED}",
        f'1/3/26, 9:00 a.\u202fm. - {speakers[0]} creó el grupo "Los de ayer"',
    ]
    lines += [
        f"{1 + n // 10 % 28}/3/26, 9:{n % 60:02} p.\u202fm. - {who}: {said}"
        for n, who, said in turns(speakers, messages)
    ]
    return "\n".join([*lines, f"28/3/26, 9:59 p.\u202fm. - {speakers[0]}: <Multimedia omitido>", ""])


def iphone_text(speakers, messages):
    lines = [f"[3/1/26, 9:00:00\u202fAM] {speakers[0]}: \u200eMessages and calls are end-to-end encrypted."]
    lines += [
        f"[3/{1 + n // 10 % 28}/26, 9:{n % 60:02}:07\u202fPM] {who}: {said}"
        for n, who, said in turns(speakers, messages)
    ]
    lines += [f"\u200e[3/28/26, 9:59:00\u202fPM] {speakers[0]}: \u200e<attached: 00000031-{speakers[-1]}.vcf>", ""]
    return "\r\n".join(lines)


def telegram_chat(speakers, messages):
    created = {"id": 1, "type": "service", "date": "2026-03-01T09:00:00", "actor": speakers[0], "actor_id": "user100"}
    created |= {"action": "create_group", "title": f"Con {speakers[0]}", "members": speakers, "text": ""}
    said = [
        {"id": n + 2, "type": "message", "date": f"2026-03-{1 + n // 10 % 28:02}T21:00:00", "from": who}
        | {
            "from_id": f"user{100 + speakers.index(who)}",
            "text": [{"type": "bold", "text": text}, ""] if n % 2 else text,
        }
        for n, who, text in turns(speakers, messages)
    ]
    return {"name": f"Con {speakers[0]}", "type": "private_group", "id": 5, "messages": [created, *said]}


def telegram_account(speakers, messages):
    contacts = [{"first_name": who, "last_name": "", "phone_number": "0051900111222"} for who in speakers]
    return {
        "about": "The data that you asked Telegram for.",
        "personal_information": {"user_id": 100, "first_name": speakers[0], "bio": f"Soy {speakers[0]}"},
        "contacts": {"about": "", "list": contacts},
        "chats": {"about": "", "list": [telegram_chat(speakers, messages)]},
    }


def telegram_page(speakers, messages):
    body = "".join(
        f'<div class="message default clearfix"><div class="from_name">{who}</div>'
        f'<div class="text">{html.escape(said)}</div></div>'
        for _, who, said in turns(speakers, messages)
    )
    return (
        f'<html><body><div class="page_wrap">\n<div class="page_header">{speakers[0]}</div>{body}</div></body></html>'
    )


def transcript_lines(speakers, messages, label="{who}: "):
    header = ["Entrevista 4", f"Participantes: {', '.join(speakers)}", "Fecha: 1 de marzo de 2026"]
    return header + [label.format(who=who, time=f"0:{n % 60:02}") + said for n, who, said in turns(speakers, messages)]


def cues(speakers, messages, label, comma="."):
    times = "00:{0:02}:00{1}000 --> 00:{0:02}:05{1}000"
    return "".join(
        f"{n + 1}\n{times.format(n % 60, comma)}\n{label.format(who=who, said=said)}\n\n"
        for n, who, said in turns(speakers, messages)
    )


def _text(make):
    return lambda path, speakers, messages: path.write_bytes(make(speakers, messages).encode())


def _json(make):
    return _text(lambda *talk: json.dumps(make(*talk), ensure_ascii=False, indent=1))


def _zip(chat_name, make):
    def write(path, speakers, messages):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(chat_name.format(name=speakers[0]), make(speakers, messages))
            archive.writestr(f"00000031-{speakers[-1]}.vcf", f"BEGIN:VCARD\nFN:{speakers[-1]}\nEND:VCARD\n")
            archive.writestr("IMG-20260301-WA0001.jpg", b"\xff\xd8\xff\xe0\0\x10JFIF\0")

    return write


def _docx(label):
    def write(path, speakers, messages):
        document = docx.Document()
        for line in transcript_lines(speakers, messages, label):
            document.add_paragraph(line)
        document.save(path)

    return write


def _odt(path, speakers, messages):
    spaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text"))
    body = "".join(f"<text:p>{html.escape(line)}</text:p>" for line in transcript_lines(speakers, messages))
    with zipfile.ZipFile(path, "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.text")
        package.writestr("META-INF/manifest.xml", "<manifest/>")
        content = f"<office:body><office:text>{body}</office:text></office:body>"
        package.writestr("content.xml", f"<office:document-content {spaces}>{content}</office:document-content>")


def _pdf(make):
    def write(path, speakers, messages):
        lines = make(speakers, messages)
        with PdfPages(path) as pdf:
            for start in range(0, len(lines), 50):
                figure = Figure((20, 11))
                for row, line in enumerate(lines[start : start + 50]):
                    figure.text(0.05, 0.9 - 0.016 * row, line.replace("\u202f", " "), parse_math=False)
                pdf.savefig(figure)

    return write


WRITERS = {
    "Chat de WhatsApp con {name}.txt": _text(android_text),
    "_chat.txt": _text(iphone_text),
    "Chat de WhatsApp con {name}.zip": _zip("Chat de WhatsApp con {name}.txt", android_text),
    "WhatsApp Chat - {name}.zip": _zip("_chat.txt", iphone_text),
    "result.json": _json(telegram_chat),
    "telegram de {name}.json": _json(telegram_account),
    "entrevista a {name}.txt": _text(lambda *talk: "\n".join(transcript_lines(*talk))),
    "con horas {name}.txt": _text(lambda *talk: "\n".join(transcript_lines(*talk, "[00:0{time}] {who}: "))),
    "entrevista a {name}.md": _text(lambda *talk: "\n\n".join(transcript_lines(*talk, "**{who}:** "))),
    "entrevista a {name}.html": _text(
        lambda *talk: "".join(f"<p>{html.escape(p)}</p>" for p in transcript_lines(*talk))
    ),
    "entrevista a {name}.docx": _docx("{who}: "),
    "entrevista a {name}.odt": _odt,
    "entrevista a {name}.pdf": _pdf(transcript_lines),
    "chat con {name}.pdf": _pdf(lambda *talk: android_text(*talk).splitlines()),
    "Teams con {name}.docx": _docx("{who}   {time}\n"),
    "Teams con {name}.vtt": _text(lambda *talk: "WEBVTT\n\n" + cues(*talk, "<v {who}>{said}</v>")),
    "Zoom con {name}.vtt": _text(lambda *talk: "WEBVTT\n\n" + cues(*talk, "{who}: {said}")),
    "Zoom con {name}.srt": _text(lambda *talk: cues(*talk, "{who}: {said}", ",")),
}
# These give no rows, and must give no name either.
REFUSED = {"messages.html": _text(telegram_page)}
