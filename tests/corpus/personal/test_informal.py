"""Numbers and links as people write them in chats and small ads. All are invented. «» marks what must go."""

import random
import re

import phonenumbers
import polars as pl
import pytest

from hubkit.corpus.personal.redact import redact_column, redact_text, redact_tokens

PHONES = """\
Vendo heladera «0341-156123987» Rosario
clases de guitarra «(0351) 155-432198» zona centro
flete barato «011 15 4321-9876» o «1154329876»
remis «02944 15 61-2398» las 24 hs
plomero «351 15 612 3987» urgencias
pasteles «5493516123987» a pedido
Hago tortas «56976123498» Maipú
Hago tortas «56 9 7612 3498» Maipú
gasfiter «9-76123498» Lampa
oficina «2 2612 3498» Santiago
Ehenói «0981 612 349» térã «0972-612349»
chipa «0981612349» Luque
chipa «(0985) 612-349» Luque
radio «021 612 349» Asunción
radio «(021) 612-349» Asunción
radio «(595-21) 612-349» Asunción
delivery «595981612349» gracias
delivery «595 981 612 349» gracias
salteñas «71612349» Cochabamba
salteñas «591 71612349» Cochabamba
salteñas «716-12349» Cochabamba
taller «2-2612349» La Paz
tamales «5612 3498» zona 1
tamales «50256123498» zona 1
soda «8612 3498» Heredia
pupusas «7612-3498» Soyapango
fonda «261-3498» Colón
casa particular «53 5 261 3498» Vedado
colmado «1 809 261 3498» Santiago
arepas «573126123498» Cali
arepas «0414 6123498» Maracay
ceviche «51 961 234 987» Surco
ceviche «(01) 261-3498» Surco
bolones «099 612 3498» Quito
chivitos «094 612 349» Pocitos
tacos «044 55 2612 3498» Tlalpan
tacos «5215526123498» Tlalpan
línea «01 800 261 3498» gratis
gracias @«5215526123498» y @«34612349876»!
@«59171612349» feliz cumple
mi wsp «2612349»
mi whats es «26123498» va
pasame al wpp «4612349»
wasap: «26123498»
mi watsap «26123498»
guasap «26123498»
mi celu es el «4612349»
escribime al «4612349»
mándame msj al «4612349»
mi num «4612349»
Tel. «4.612.349»
Tel «612-349»
mi guasá es «4612349»
«0981.612.349» es el nuevo
leña «0981-61-23-49»
tel «11 23 34 45 48»
vale «612 349 876» te llamo"""

IDS = """\
che cédula «3.456.789», ha nde?
C.I. «3.456.789»
C.I. N° «3.456.789»
C.I.Nº: «3456789»
CI «3456789» LP
con C. I. Nro. «456.789» de Itá
mi cedula es la número «3.456.789»
mi documento es «23.456.789»
nro de carnet «3456789»
RUC «3456789-1»"""

LINKS = """\
https://example.org/a?token=«abc»&lang=es
entra a https://example.org/cb#access_token=«Zx9.y-8»&expires=3600.
(https://example.org/j/81?pwd=«Qm9sYQ.1»)
meet.example.org/j/81?pwd=«Qm9sYQ» a las 5
[aquí](https://example.org/?apiKey=«k1»), gracias
https://example.org/f.csv?X-Amz-Credential=«AB%2F2026»&X-Amz-Expires=60&X-Amz-Signature=«9f8e7d»
https://example.org/f.csv?sv=2026&amp;sig=«a%2Bb%3D»
https://example.org/?key=«a1b2c3d4»&code=«481516»
https://example.org/p;jsessionid=«A1B2C3D4E5»?x=1
https://example.org/?PHPSESSID=«q8w7e6r5t4»
https://example.org/entrar?usuario=ana&contraseña=«ñandú»
https://example.org/reset-password/«9fK2mQ7xLp»/
https://example.org/restablecer?u=7&t=«9fK2mQ7xLp31a»
https://example.org/verify?code=«4815»
https://example.org/invite/«3f2b8c1e-7a4d-4e9b-8c1d-2a3b4c5d6e7f»
https://example.org/?next=https%3A%2F%2Fexample.net%2F%3Ftoken%3D«abc123»%26x%3D1
únete: chat.whatsapp.com/«Inventado1234567890abc» ya
https://t.me/+«InventadoAb12» y discord.gg/«inventado»
ftp://«ana:gato»@example.org/a
postgres://«ana:p@ss.word»@localhost:5432/db
redis://«:gato9»@cache.example.org
ดูที่https://example.org/?token=«abc123»นะ"""

OTHERS = """\
El contacto entre 1519-1533 fue violento.
Lenguas en contacto 1492-1810
El contacto duró 711-1492.
Historia del teléfono (1876-1976)
El celular cuesta 2.349.875 en cuotas.
Vendo celular 1.450.000 negociable
celular a 2.399.900
móvil: $ 2.345.678
el cel me salió 3.456.789 guaraníes
La cédula costó 125.500 este año.
Salieron 11 19 27 38 44 anoche.
Jugué 33 35 41 47 52 y perdí
Salieron 33 11 45 23 48
mi número de la suerte: 07 14 21 28 35
combinación 05-12-23-34-45-49
Tiene 45678912 visitas
factura 71612349 y lote 56123498
Serie 4512 3498 7765 2210 de datos
nació el 31121998 o el 20240315
entre 1998 2004 y 2010 2016
de 850-1250 metros, el periodo 476-1453, de 2500-4750
el 01-02-2024 1030 y el 03/04/2025
de 09.30-11.30 y 0800-1700
aviones 5555555555 y 5555555555555555555555
de 2147483647 a 4294967296
son (281 474 976 710 656) en total
los dígitos 0123456789
la red 192.168.0.0/16 y el grupo 224.0.0.5
https://example.org/buscar?q=token&id=12&v=dQw4x9AbCdE&page=2
https://example.org/?code=es&key=title&session=12&keyword=diccionario
https://example.org/docs/reset-password/step-2.html#how-to-reset
https://example.org:8080/@ana/invite/friends?utm_source=boletin
https://example.org/?token={token} y https://example.org/?token=<TOKEN>
https://example.org/wiki/Token_(informática)?author=cervantes&design=moderno
celular de 1299900 pesos
Bingo: 55 61 72 80 88
ACME 14.20 13.90 -0.84 2885 2359
relatos/71612349.txt y audio_56123498
hay 38456123 casos
https://magic.example.org/como-recuperar-tu-cuenta/ab12cd34
https://example.org/verify/emailAddress
https://t.me/canal_publico"""

MARKED = [
    (kind, line)
    for kind, lines in {"PHONE": PHONES, "NATIONAL_ID": IDS, "LINK_SECRET": LINKS}.items()
    for line in lines.splitlines()
]


def unmarked(line):
    return re.sub("[«»]", "", line)


@pytest.mark.parametrize(("kind", "line"), MARKED)
def test_what_is_marked_goes_and_nothing_else(kind, line):
    assert redact_text(unmarked(line)) == re.sub("«.*?»", f"[{kind}]", line)


@pytest.mark.parametrize("line", OTHERS.splitlines())
def test_years_prices_draws_and_ordinary_links_stay(line):
    assert redact_text(line) == line


@pytest.mark.parametrize("region", re.findall("..", "ARBOCLCOCRCUDOECESGQGTHNMXNIPAPEPRPYSVUYVE"))
def test_a_mobile_of_each_country_goes_in_each_form(region):
    number = phonenumbers.example_number_for_type(region, phonenumbers.PhoneNumberType.MOBILE)
    plain, international, national = (phonenumbers.format_number(number, form) for form in range(3))
    for written in (plain, plain[1:], international, international[1:], national):
        assert redact_text(f"Vendo leña {written} gracias") == "Vendo leña [PHONE] gracias", written


def test_a_column_reads_as_its_cells_do_alone():
    lines = [*(unmarked(line) for _, line in MARKED), *OTHERS.splitlines()]
    assert redact_column(pl.Series(lines))[0].to_list() == list(map(redact_text, lines))


def test_a_column_of_counters_stays():
    assert not redact_column(pl.Series("revision", ["71612349"]))[1]


def test_a_link_that_a_tokenizer_cut_loses_its_secret():
    tokens = ["example.org", "/", "a", "?", "token", "=", "abc123", "y"]
    assert redact_tokens(pl.Series([tokens]))[0].to_list() == [[*tokens[:6], "[LINK_SECRET]", "y"]]


def test_redacting_twice_changes_nothing_more():
    draw = random.Random(0)
    pieces = [*unmarked(f"{PHONES} {IDS} {LINKS} {OTHERS}").split(), "ana@example.org", "12345678Z", "3,5", "12"]
    texts = ["".join(draw.choice(pieces) + draw.choice("     ,-/\n") for _ in range(12)) for _ in range(1500)]
    once, counts = redact_column(pl.Series(texts))
    assert counts.total() > 500
    assert redact_column(once)[0].to_list() == once.to_list()
    tokens = redact_tokens(pl.Series([text.split() for text in texts]))[0]
    assert redact_tokens(tokens)[0].to_list() == tokens.to_list()
