# Personal data of Spanish-speaking countries. docs/extending.md explains the fields.
cues:
  phone: 'tel[eé]fonos?|telef[oó]nico|(?:l[ií]nea|v[ií]a|atenci[oó]n) telef[oó]nica|tel[eé]?fs?|tels|tl?fn?os?|telfn?o|tl?fs?|fono|m[oó]vil(?:es)?|móv|cel|cell?u|celular(?:es)?|(?:wh?|g[uü])[aá]t?ss?[aá]pp?|(?:w|gu)as[aá]|wats|wspp?|wpp?|wtsp|wapp|l[ií]nea baja|yape|plin|nequi|daviplata|sinpe|(?:mi|su|tu) (?:n[uú]m|nro)|(?:comun[ií](?:cate|carse|quese|quense)|cont[aá]ct(?:ame|anos|enos|ar)|escrib[ií](?:me|nos)|h[aá]bl[ae](?:me|nos)|m[aá]rca(?:me|nos)|mensajes?|msje?|informes|info|consultas|pedidos|reservas|interesados|llamen|llam[aá]|llamando) al|ll[aá]m(?:a|e|ar|ad|en)(?:me|nos|l[oae])? al?|marc(?:a|ar) al?|marque al?|escr[ií]b(?:e|a|an|id|ir)(?:me|nos) al?|ll[aá]m(?:a|e|en|ad|ar)(?:me|nos)|bizum|mi n[uú]mero|contacto'
  national_id: 'd\.? ?n\.? ?i|n\.?i\.?[ef]|c\.?u\.?i\.?[tl]|r\.?u\.?[tnc]|curp|rfc|dui|dpi|nit|c\.? ?i|c\.c|c[eé]d|(?:mi|su|tu) (?:documento|carn[eé]t?|cc)|(?:n[uú]mero|nro\.?|n\.?[º°o]) de (?:documento|carn[eé]t?)|c[eé]dula|(?:documento|carn[eé]t?)(?: nacional)? de identidad|pasaporte|clave de elector'
  social_security: 'nass|nuss|n\.?s\.?s|naf|(?:n[uú]mero|n\.?[º°o]) de (?:la )?(?:seguridad social|seguro social|afiliaci[oó]n)'
  health_record: 'nhc|cipa|(?:n[uú]mero|n\.?[º°o]) de historia|historia cl[ií]nica|tarjeta sanitaria|episodio|n\.? ?[º°o] ?col|colegiad[oa]'
  bank_card: 'tarjeta'
  bank_account: 'cbu|cvu|clabe|cuenta (?:bancaria|corriente|de ahorros?)|n[uú]mero de cuenta|cta\.? ?cte'
  ip_address: 'servidor'
not_after: 'ley(?:es)?|decretos?|resoluci[oó]n|art[ií]culos?|arts?|expedientes?|exp|padr[oó]n(?:es)?|sentencia|[ií]tem|partidas?|c[oó]digo|folio|factura|pedido|versi[oó]n|secci[oó]n|apartado|numeral|p[aá]g(?:ina)?s?|u\$s|n\$|gs|bs|s/|lote|serie|gu[ií]a|orden|referencia|boleto|cuestan?|cost[oó]|costaba|costaron|valen|val[ií]a|pag[ouéó]+|cobran?|gan[oó]|salieron|sorteo|loter[ií]a|quiniela|combinaci[oó]n(?: ganadora)?|ganador(?:es)?|hay|hab[ií]a|un[oa]s|(?:m[aá]s|menos|cerca) de|(?:suma|total|importe|monto|poblaci[oó]n|presupuesto|precio|costo|coste|saldo)(?: de)?'
not_before: '(?:de )?(?:euros?|pesos?|d[oó]lares|pesetas|soles|bol[ií]vares|guaran[ií]es|quetzales|colones|bolivianos|lempiras|c[oó]rdobas|balboas|gs|bs|mxn|cop|clp|ars|visitas|vistas|reproducciones|seguidores|puntos|casos|salieron|en el sorteo|en la loter[ií]a|reales|millones|personas|habitantes|votos|unidades|toneladas|kil[oó]metros|metros|litros|hect[aá]reas|a[ñn]os|segundos|dosis|barriles|acciones|a\. ?c)'
links:
  secret: 'contrase(?:ñ|n|ni)a|secreto'
  secret_if_long: 'clave|codigo|sesion|firma|invitacion'
  actions: 'restablecer|recuperar|invitaci[oó]n|invitar|unirse|verificar|confirmar|activar'
headings:
  fillers: 'el|la|los|las|un|una|del?|y|e|o|u|a|s|cual(?:es)?|es|son|por favor|escrib[ea]|indi(?:ca|que)|ingres[ae]|introdu(?:ce|zca)|complet[oa]s?|primer|segundo|paterno|materno|pila|real|legal|opcional|obligatorio|numero|num|nro|n[ºo]?|contacto|personal|particular|actual|principal|postal|fijo|acceso'
  yours: '[ts]us?|mi'
  people: 'quien|personas?|(?:participante|informante|hablante|estudiante|docente|paciente|cliente|solicitante|declarante|firmante|remitente|representante|integrante|asistente|responsable|titular|interprete|testigo|miembro|[mp]adre|mama|papa|conyuge|pareja|familiar)(?:s|es)?|(?:alumn|entrevistad|encuestad|voluntari|maestr|emplead|soci|nin|hij|abuel|espos|vecin|apoderad|encargad|propietari|beneficiari|destinatari|candidat|medic|usuari)[oa]?s?|(?:aut|tut|profes|narrad|relat|entrevistad|encuestad|colaborad|recopilad|recolect|investigad|traduct|transcript|anotad|revis|trabajad|locut|direct|coordinad)or(?:a|as|es)?'
  things: 'archivo|libro|cientifico|comun|vulgar|lugar|pueblo|ciudad|pais|escuela|empresa|producto|marca|modelo|tipo|asunto|cuerpo|texto|contenido|mensaje|etiqueta|palabras?|significado|origen|historia|uso|idioma|lengua|edad|sexo|genero|catastral'
columns:
  - {kind: email, by_cells: true, cells: email, heading: '(?:direccion (?:de )?)?(?:correos?(?: electronicos?)?|e ?mail)'}
  - {kind: password, cells: word, heading: 'contrasen(?:i?a|ya)s?|clave (?:de )?(?:acceso|usuario|secreta|wifi)'}
  - {kind: user_name, cells: word, heading: 'nombre (?:de )?usuario|apodo'}
  - {kind: user_name, by_cells: true, cells: handle, heading: '^(?:[ts]u )?(?:usuari[oa]|alias)(?: (?:de|en) \w+)?$'}
  - {kind: birth_date, cells: digits, heading: '(?:fecha|fec|fch|f) ?(?:de )?nac(?:imiento|im)?|cumpleanos|cuando naci(?:ste|o)'}
  - {kind: birth_date, by_cells: true, cells: date, heading: 'nacimiento|nacid[oa]'}
  - {kind: phone, cells: number, heading: 'telefonos?|telefonico|celular(?:es)?|movil|tele?f|tl?fno|tlf'}
  - {kind: phone, by_cells: true, cells: number, heading: 'cel|celu|fono|wasap|wsp|^(?:numero de )?contacto$'}
  - {kind: national_id, cells: number, heading: 'd ?n ?i|n ?i ?[ef]|cui[tl]|ru[tc]|curp|dui|cedulas?(?: de (?:identidad|ciudadania))?|c i|(?:documento|doc|carnet?)(?: nacional)?(?: de)? identidad|pasaporte|clave de elector'}
  - {kind: national_id, by_cells: true, cells: id, heading: 'ci|c ?c|run|rfc|dpi|nit|ine|carnet?|identificacion|identidad|(?:numero|nro|num|n[ºo]?) (?:de )?doc(?:umento)?'}
  - {kind: national_id, ambiguous: true, by_cells: true, cells: number, heading: 'documento'}
  - {kind: social_security, cells: number, heading: 'nss|nuss|nass|(?:seguridad|seguro) social'}
  - {kind: health_record, by_cells: true, cells: digits, heading: 'nhc|historia clinica|tarjeta sanitaria'}
  - {kind: bank_account, cells: number, heading: 'cbu|cvu|clabe|cuenta bancaria|(?:numero|nro|n[ºo]?) (?:de )?cuenta'}
  - {kind: bank_card, cells: number, heading: 'tarjeta (?:de )?(?:credito|debito)|(?:numero|nro|n[ºo]?) (?:de )?tarjeta'}
  - {kind: password, ambiguous: true, heading: 'clave'}
  - {kind: name, cells: name, heading: 'apellidos?|como (?:te llamas|se llama usted)|nombre de pila|(?:aparecer|figurar) en los creditos'}
  - {kind: name, ambiguous: true, cells: name, heading: 'nombres?'}
  - kind: name
    by_cells: true
    cells: full_name
    heading: '^(?:(?:participante|informante|hablante|estudiante|docente|paciente|cliente|responsable|firma|contacto)|(?:alumn|entrevistad|encuestad|voluntari|usuari)[oa]|(?:entrevistad|encuestad|profes|tut)ora?)(?: a)?$'
  - {kind: address, cells: line, heading: 'domicilio|direccion (?:particular|de (?:[ts]u )?(?:casa|residencia))'}
  - {kind: address, ambiguous: true, cells: line, heading: 'direccion|calle'}
rules:
  # With a right check digit, these need no word before them.
  - {kind: national_id, check: es_dni, pattern: '\d\d[. ]?\d{3}[. ]?(?!000 )\d{3}(?:[ -]?[A-Z]|-?[a-z])'}
  - {kind: national_id, check: es_dni, pattern: '[XYZxyz][ -]?\d\.?\d{3}\.?\d{3}[ -]?[A-Za-z]'}
  - {kind: national_id, check: mx_curp, pattern: '[A-Za-z]{4}\d{6}[HMhm][A-Za-z]{5}[A-Za-z0-9]\d'}
  - {kind: national_id, check: mx_rfc, pattern: '[A-ZÑ&]{3,4}[ -]?\d{6}[ -]?[A-Z0-9]{2}[0-9A]|[a-zñ]{4}\d{6}[a-z0-9]{2}[0-9a]'}
  - {kind: national_id, check: cl_rut, ambiguous: true, pattern: '\d{1,2}\.?\d{3}\.?\d{3}-[0-9Kk]'}
  - {kind: national_id, check: uy_ci, ambiguous: true, pattern: '\d\.\d{3}\.\d{3}-\d'}
  - {kind: national_id, check: ar_cuit, ambiguous: true, pattern: '(?:2[0347]|3[034])[ -]?\d\d\.?\d{3}\.?\d{3}[ -]?\d'}
  - {kind: national_id, check: luhn, pattern: '\d{3}-\d{7}-\d'}
  - {kind: national_id, check: luhn, ambiguous: true, pattern: '[012]\d{8}-\d'}
  - {kind: national_id, pattern: '[VE]-\d{1,2}\.?\d{3}\.?\d{3}'}
  - {kind: social_security, check: es_nss, ambiguous: true, pattern: '[0-5]\d[ /-]\d{8}[ /-]\d\d'}
  - {kind: bank_account, check: es_ccc, pattern: '\d{4}[ -]?\d{4}[ -]?\d\d[ -]?\d{10}'}
  - {kind: bank_account, check: ar_cbu, pattern: '\d{8} ?\d{14}'}
  # After its name, a mistyped number is still somebody's.
  - {kind: national_id, cue: national_id, check: not_a_date, pattern: '[A-Z]{3,6}\d{6,8}[A-Z0-9]{0,8}|(?:[A-Z]-?)?\d(?:[ .-]?\d){5,12}(?:-?[A-Za-z])?'}
  - {kind: social_security, cue: social_security, check: not_a_date, pattern: '\d(?:[ /-]{0,2}\d){5,13}'}
  - {kind: health_record, cue: health_record, check: not_a_date, pattern: '\d(?:[ /-]{0,2}\d){5,13}'}
  - {kind: bank_account, cue: bank_account, check: not_a_date, pattern: '\d(?:[ /-]?\d){7,21}'}
  # A landline of Paraguay, without its area code.
  - {kind: phone, cue: phone, check: not_round, pattern: '[2-9]\d\d-\d{3}(?![ .-]?\d)'}
  # Spain, then the nine-digit mobiles of Peru and Chile.
  - kind: phone
    check: not_round
    ambiguous: true
    pattern: '(?:34[ -]?)?[6-9]\d(?:\d[ -]?\d{3}[ -]?\d{3}|\d\.\d{3}\.\d{3}|\d - \d{3} - \d{3}|\d \d\d \d{4}|\d(?:[ .-]\d\d){3}|[ .-]\d{3}(?:[ .-]\d\d){2}|[ -]\d{3} ?\d{4})|[29] \d{4} ?\d{4}'
  # Eight digits in Central America and Buenos Aires.
  - {kind: phone, check: not_a_range, ambiguous: true, pattern: '[2-9]\d{3}-\d{4}'}
  # Ten digits in Mexico, Colombia and Argentina; a leading zero in Uruguay, Ecuador, Paraguay and Venezuela.
  - kind: phone
    check: not_round
    ambiguous: true
    pattern: '(?:11|33|55|56|81)\.\d{4}\.\d{4}|0[23]\d{2,3}[ -](?:15[ -]?)?\d{2,3}[ -]\d{4}|(?:11|33|55|56|81)[ -]?(?:\d{4}[ -]?\d{4}|\d\d(?: \d\d){3})|[2-9]\d\d[ -]\d{3}[ -]?\d\d ?\d\d|[2-9]\d{9}|(?:0?11[ -](?:15[ -])?|15-)\d{4}[ -]\d{4}|09\d{1,2}[ -]?\d{3}[ -]?\d{3,4}|04[12]\d[ -]?\d{3}[ .-]?\d\d[.-]?\d\d'
  # Prefixes that the numbering plans leave out: Argentina's 15, and Mexico's former 1, 01, 044 and 045.
  - kind: phone
    ambiguous: true
    pattern: '\(?0?(?:11\)?[ -]?15(?:[ -]?\d){4}|[23]\d\d\)?[ -]?15(?:[ -]?\d){3}|[23]\d{3}\)?[ -]?15(?:[ -]?\d){2})[ -]?\d{4}|15[ -]\d{3,4}[ -]?\d{4}|(?:52 ?1|04[45]|01)[ -]?[2-9]\d(?:[ -]?\d\d|\d[ -]?\d)\d(?:[ -]?\d){5}'
  # Any number of a country's plan: after a trunk prefix, after a country code, or with its area code set apart.
  - kind: phone
    regions: [AR, BO, CL, CO, CR, CU, DO, EC, ES, GQ, GT, HN, MX, NI, PA, PE, PR, PY, SV, UY, VE]
    check: unlike_other_numbers
    ambiguous: true
    pattern: >-
      \(?0[1-9]\d{0,2}\)?[ /-]{0,3}[1-9]\d\d(?:(?:[ -]{0,2}\d){3,5}|\.(?!000)\d{3,4})(?![.-]\d{3})|0\d{8,10}|0[1-9]\d\d[ .-][1-9]\d(?:[ .-]?\d){4,5}|\(?(?:34|5[1-8]|50[2-7]|59[1358]|240|1(?=[ -]?[789]))(?:[ ()-]{0,2}\d){8,11}|\(\d{1,3}\) ?\d{3}(?:[ -]?\d){3,5}|[2-9]\d{0,3}[ -]\d{6,8}|[2-9]\d{0,2}[ -]\d{3,4}[ -]\d{4}|[2-9]\d{3}[ -]\d\d[ -]\d{4}
  # Eight digits, Panama's seven, or Equatorial Guinea's nine.
  - kind: phone
    regions: [BO, CR, CU, GQ, GT, HN, NI, PA, SV, UY]
    check: unlike_other_numbers
    ambiguous: true
    in_prose: true
    pattern: '(?<![#_/=-])[3-9]\d{7}(?![;_#]|[./-][A-Za-z])|[2-9]\d{3} \d{4}|[2-9]\d\d-\d{4}|[67]\d\d[ -]\d{5}|[235]\d\d ?\d{3} ?\d{3}'
