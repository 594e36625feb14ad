# Chats and transcripts in Spanish. docs/extending.md explains the fields.
# Patterns and words are in lower case and without accents, as the text is when they are tried.
marks:
  - 'se elimino este mensaje|eliminaste este mensaje|este mensaje (fue|ha sido) eliminado|(un|el) admin\w* .{0,60}elimino este mensaje'
  - '(imagen|video|audio|sticker|gif|documento|multimedia|nota de video|tarjeta de contacto) omitid[oa]'
  - '(video)?llamada( de voz| de video| grupal)? perdida(\W+toca para.*)?|esperando (el|este) mensaje.*'
  - 'ubicacion en (tiempo real|directo)( compartida)?|encuesta:\n.*opcion:.*|evento: .*\n.*inicio.*'
  - '.{1,80} (ha (iniciado|detenido)|inicio|detuvo) la transcripcion'
notices:
  - 'los mensajes y las llamadas estan cifrados.*|los mensajes .{0,60}cifrado de extremo a extremo.*'
members:
  - '(?:(.+) )?(?:anadio|anadiste|agrego|agregaste|elimino|eliminaste) a (.+)|se (?:anadio|elimino) a (.+)'
  - '(.+) (?:salio(?: del grupo)?|se unio .*|te (?:anadio|elimino)|creo (?:el|este) grupo.*|cambio (?:su|el|la|los) .*)'
  - '.*codigo de seguridad con ([^.]+).*'
export_names: ['chat de whatsapp con (.+)']
addressed: ['de +(.+?) +(?:a|para) +.+']
and_words: y e
particles: de del la las los el y e da do dos van von
not_names: >-
  mama papa mami papi madre padre tia tio abuela abuelo abue abuelita abuelito prima primo hermana hermano hija hijo
  sobrina sobrino cunada cunado suegra suegro madrina padrino comadre compadre esposa esposo novia novio amor amiga
  amigo vecina vecino don dona sr sra srta senor senora senorita dr dra doctor doctora lic ing profe profesor profesora
  maestra maestro jefe jefa presidente presidenta secretario secretaria casa trabajo oficina colegio escuela cel
  celular movil nuevo nueva grupo familia yo tu mi su te se me un una en con por para que no si al lo todos
  usted este esta ahora toca cambio cambiaste creaste anadiste eliminaste saliste activaste desactivaste bloqueaste
  desbloqueaste fijaste llamada videollamada ubicacion contacto mensajes entrevista reunion transcripcion grabacion
greetings: hola buenos buenas buen gracias bienvenido bienvenida
also_words: >-
  rosa luz paz sol mar cruz flor flores alba aurora blanca blanco clara dolores mercedes pilar consuelo esperanza
  gloria soledad victoria rocio nieves estrella paloma violeta margarita perla angel angeles salvador leon lobo
  campos rios torres reyes vega castillo calle fuentes ramos luna mesa pena prado sierra rubio moreno delgado bravo
  guerra cano marco cielo alma amparo rosario milagros remedios socorro dulce linda bella lima rojas paredes montes
  plomero gasfitero electricista mecanico dentista taxi
only_capitalised: leo mas bueno buena mira franco justo domingo julio abril mayo santo santos san tomas cortes salas
before_nouns: >-
  el la los las del al un una unos unas mi mis tu tus su sus este esta estos estas ese esa esos esas otro otra mucho
  mucha muchos muchas poco poca tanto tanta cada en sin hay hace tengo tiene color muy tan algun alguna algunos algunas
  ninguna nuestra nuestro aquella aquel buena mala
indefinite: un una unos unas
diminutives: ito ita cito cita uito uita itos
# Of the languages that are spoken beside Spanish: Guarani, Quechua and Aymara, Basque.
name_suffixes:
  - '(pe|me|gui|ndive|ndi|ndie|rehe|re|gua|guara|kuera|pa|piko|ko|nte|mi){1,3}'
  - '(qa|ta|wan|man|manta|paq|pa|p|q|pi|kama|rayku|kuna|pas|pis|mi|chu|cha|lla|ntin|mpi|taki|ru|xa){1,4}'
  - 'e?k|r?i|r?e(n(a|ak|tzat|gan|gana|gandik|gatik)?|kin)|gatik|gana'
roles: >-
  entrevistador entrevistadora entrevistado entrevistada informante encuestador encuestadora encuestado encuestada
  investigador investigadora participante hablante paciente terapeuta alumno alumna estudiante
generic_speakers: moderador moderadora interlocutor interlocutora orador oradora locutor locutora voz hombre mujer persona
questions: pregunta respuesta
participant_fields: nombre nombres apellido apellidos participantes asistentes presentes hablantes informantes transcriptor transcriptora
fields: >-
  nota notas aviso atencion advertencia importante consejo sugerencia observacion observaciones ejemplo ejemplos
  ejercicio problema solucion explicacion definicion significado sinonimo sinonimos antonimo antonimos etimologia
  traduccion termino palabra categoria uso fuente fuentes autor autora autores titulo subtitulo tema resumen
  descripcion referencia referencias figura tabla grafico imagen foto capitulo articulo art seccion parte anexo
  paso pasos de para asunto fecha enviado cc cco adjunto adjuntos pd hora horario lugar duracion edad sexo direccion
  telefono correo precio total ingredientes preparacion elaboracion instrucciones tiempo coccion raciones porciones
  dificultad receta materiales objetivo objetivos actividad resultado resultados conclusion sintaxis parametros tipo
  valor estado version opcion caso texto enlace coro estribillo estrofa verso visto considerando resultando
  programa subprograma item inciso rubro entrada salida contrasena servidor
  lunes martes miercoles jueves viernes sabado espanol castellano ingles guarani quechua euskera catalan
play_lines:
  - '(acto|escena|jornada|cuadro) ([ivx]+|\d+|primer[oa]|segund[oa]|tercer[oa]|cuart[oa]|quint[oa]|unic[oa])\b.{0,60}'
  - '(primer|segundo|tercer) acto|personajes( del? .{1,30})?(:.*)?|dramatis personae|(cae el |baja el )?telon'
  - '(comedia|drama|tragedia|sainete|entremes|farsa|obra)( .{1,30})? en \w+ (actos?|jornadas?|cuadros?).{0,40}'
public_titles:
  - 'version (estenografica|taquigrafica)|diario de (sesiones|los debates)|(conferencia|rueda) de prensa'
  - 'sesion plenaria|camara de (diputados|senadores|representantes)|congreso de (los diputados|la republica)|senado de la'
public_speakers:
  - '((el|la) )?(senora? |c )?(diputad[oa]|senadora?|ministr[oa]|congresista|gobernadora?)\b.*'
  - '((el|la) senora?|senora?|sra?) president[ea]\b.*|president[ea]( \w+){3,}'
