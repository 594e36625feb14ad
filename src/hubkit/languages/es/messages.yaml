# hubkit's messages in Spanish. Model-written; not yet checked by speakers. docs/languages.md explains the entries.

# Errors, progress, summaries and next steps.
messages:
  "{0}, {1}.": "{0:places}, {1:parts}."
  "{0}.": "{0:parts}."
  "{0} already holds files that hubkit did not make: choose a new or empty folder.":
    "{0} ya contiene archivos que no creó hubkit: elige una carpeta nueva o vacía."
  "A new version keeps the earlier one's splits: leave out validation, test and group_column.":
    "Una versión nueva conserva las particiones de la anterior: quita validation, test y group_column."
  "Another hubkit is writing {0}: wait for it to finish.": "Otro hubkit está escribiendo en {0}: espera a que termine."
  "{0} answered with status {1}: check the address.": "{0} respondió con el código {1}: revisa la dirección."
  "{0} answers have no text and are left out; their questions stay.":
    "Se omiten {0} respuestas sin texto; sus preguntas se conservan."
  "{0} answers were not at their answer_start, and now point at the nearest place that has their words.":
    "{0} respuestas no estaban en su answer_start, y ahora señalan el lugar más cercano que tiene sus palabras."
  "{0}, article {1}, lacks a paragraph's context or qas, or a question's answers: mend it.":
    "A {0}, artículo {1}, le falta el context o el qas de un párrafo, o las answers de una pregunta: corrígelo."
  "A source is a path, a URL, a Hub id or a datasets.Dataset, not {0}.":
    "Una fuente es una ruta, una dirección web, un repositorio del Hub o un datasets.Dataset, no un {0}."
  "A worker was killed, perhaps for lack of memory: run this again with fewer workers.":
    "Un proceso se cerró de golpe, quizá por falta de memoria: vuelve a intentarlo con menos --workers."
  "{0} cannot be fetched ({1}): check the address and your connection.":
    "No se puede descargar {0} ({1:parts}): revisa la dirección y tu conexión."
  "{0} cannot be read as {1} text at line {2}: mend it, and save it as UTF-8.":
    "No se puede leer {0} como texto {1} en la línea {2}: corrígela y guárdalo como UTF-8."
  "{0} cannot be read as {1} text: save it as UTF-8.": "No se puede leer {0} como texto {1}: guárdalo como UTF-8."
  "{0} cannot be read ({1}): check its card, or name a --subset.":
    "No se puede leer {0} ({1}): revisa su ficha o indica un --subset."
  "{0} cannot be replaced: close any program that has it open, check that you may write there, and run this again.":
    "No se puede reemplazar {0}: cierra los programas que lo tengan abierto, comprueba que puedes escribir ahí y vuelve a intentarlo."
  "{0} cannot be used: {1}.": "No se puede usar {0}: {1:parts}."
  "{0} cannot be used ({1}): check the path.": "No se puede usar {0} ({1:system}): revisa la ruta."
  "{0} cannot go into a {1} dataset, because {2} {3}: {4}.":
    "{0:places} no puede ir en un conjunto de datos con licencia {1}, porque {2} {3:parts}: {4:parts}."
  "Checking": "Comprobando"
  "Cleaning": "Limpiando"
  "Cleaning would drop {0} of the text, most of it by the rule {1}: keep those rows with --skip-rule {2}, or accept the loss with --max-drop 1.":
    "La limpieza descartaría el {0} del texto, sobre todo por la regla {1}: conserva esas filas con --skip-rule {2} o acepta la pérdida con --max-drop 1."
  "{0}, column {1}: {2}, so correct that cell.": "{0}, columna {1}: {2:parts}, así que corrige esa celda."
  "{0}, column {1}: write train, validation or test, not {2}.":
    "{0}, columna {1}: escribe train, validation o test, no {2}."
  "{0} did not pass: {1}.": "{0} no superó la comprobación: {1:parts}."
  "Dropped, of {0:,} rows: {1}. See {2}.": "Filas descartadas, de {0}: {1}. Están en {2}."
  "Duplicates: {0} rows of {1} repeat another.": "Duplicados: {0} filas de {1} repiten otra."
  "{0} entities overlap a longer one and are left out, since a token has one tag.":
    "Se omiten {0} entidades que se solapan con otra más larga, porque cada token lleva una sola etiqueta."
  "Error: {0}": "Error: {0:messages}"
  "For help, run: {0} --help": "Para ver la ayuda: {0} --help"
  "{0} gives over {1:,} different labels: name the right --label-column.":
    "{0} da más de {1} etiquetas distintas: indica la columna correcta con --label-column."
  "{0} has an answer that {1}.": "{0:places} tiene una respuesta que {1:parts}."
  "{0} has answers without a text and an answer_start: mend it.":
    "{0:places} tiene respuestas sin text y answer_start: corrígelas."
  "{0} has {1} lines and {2} has {3}: each line must face its translation.":
    "{0} tiene {1} líneas y {2} tiene {3}: cada línea debe corresponder a su traducción."
  "{0} has more rows than a spreadsheet can hold: save it as CSV.":
    "{0} tiene más filas de las que caben en una hoja de cálculo: guárdalo como CSV."
  "{0} has more than {1:,} columns: keep the ones that you need.":
    "{0} tiene más de {1} columnas: deja solo las que necesites."
  "{0} has no column {1}: give one of {2}.": "{0} no tiene la columna {1}: indica una de estas: {2}."
  "{0} has no column {1}: give {2} one of {3}.": "{0} no tiene la columna {1}: da a {2} una de estas: {3}."
  "{0} has no column {1}: give --text-column one of {2}.":
    "{0} no tiene la columna {1}: da a --text-column una de estas: {2}."
  "{0} has no column {1}: make a dataset of it with `hubkit dataset build`.":
    "{0} no tiene la columna {1}: conviértelo en un conjunto de datos con `hubkit dataset build`."
  "{0} has no {1} column, only {2}: add one.": "{0} no tiene columna de {1:columns}, solo {2}: añade una."
  "{0} has no labels, so its texts were not read: check that file by itself.":
    "{0} no tiene etiquetas, así que no se leyeron sus textos: comprueba ese archivo por separado."
  "{0} has no list such as [\"a\", \"b\"] under {1}: mend that row.":
    "{0:places} no tiene una lista como [\"a\", \"b\"] en {1}: corrige esa fila."
  "{0} has no {1} split, only {2}.": "{0} no tiene la partición {1}, solo {2}."
  "{0} has no tags: put each token's tag after it, with a space or a tab between.":
    "{0} no tiene etiquetas: pon cada una tras su token, separada por un espacio o un tabulador."
  "{0} has no .txt file of the same name beside it: add its text.":
    "Junto a {0} no hay un archivo .txt del mismo nombre: añade su texto."
  "{0} has one token a row: save it as CoNLL, with an empty line after each sentence.":
    "{0} tiene un token por fila: guárdalo como CoNLL, con una línea vacía tras cada frase."
  "{0} has the label {1}, which is not among --labels: add or mend it.":
    "{0} tiene la etiqueta {1}, que no está en --labels: añádela o corrígela."
  "Hidden and other unused files, listed in hubkit.json: {0:,}.":
    "Archivos ocultos y otros sin usar, anotados en hubkit.json: {0}."
  "{0} holds a {1}, but texts are needed here.": "{0} contiene un {1:kinds}, pero aquí hacen falta textos."
  "{0} holds a {1}: choose another folder for the {2}.":
    "{0} contiene un {1:kinds}: elige otra carpeta para el {2:kinds}."
  "{0} holds a value that is nested too deeply: flatten it.": "{0} contiene un valor con demasiados niveles: redúcelos."
  "{0} holds more than {1:,} files: unpack it yourself.": "{0} contiene más de {1} archivos: descomprímelo tú."
  "{0} holds no data files: check the path.": "{0} no contiene archivos de datos: revisa la ruta."
  "{0} holds no text ({1}: {2}).": "{0} no contiene texto ({1:sheets}: {2:parts})."
  "{0} is a {1}, but a dataset is needed here.": "{0} es un {1:kinds}, pero aquí hace falta un conjunto de datos."
  "{0} is a file, where a folder is needed: choose another path.":
    "{0} es un archivo, y ahí hace falta una carpeta: elige otra ruta."
  "{0} is an archive more than {1} deep: unpack it yourself.":
    "{0} tiene más de {1} niveles de archivos comprimidos: descomprímelo tú."
  "{0} is damaged: open it in a spreadsheet program and save it again.":
    "{0} está dañado: ábrelo con un programa de hojas de cálculo y guárdalo de nuevo."
  "{0} is damaged or cut short: copy or download it again.":
    "{0} está dañado o incompleto: cópialo o descárgalo de nuevo."
  "{0} is damaged, or is not Parquet: copy or export it again.":
    "{0} está dañado o no es Parquet: cópialo o expórtalo de nuevo."
  "{0} is damaged: restore it, or build into another folder.": "{0} está dañado: restáuralo o usa otra carpeta."
  "{0} is in {1}: give that language, or build a new dataset.":
    "{0} está en {1}: indica ese idioma o crea un conjunto de datos nuevo."
  "{0} is larger than {1:,} bytes: raise --max-download.": "{0} ocupa más de {1} bytes: aumenta --max-download."
  "{0} is longer than the limit of {1} million characters a row: split it.":
    "{0:places} supera el límite de {1} millones de caracteres por fila: divide ese texto."
  "{0} is not a corpus, and only a corpus can be extended.": "{0} no es un corpus, y solo un corpus se puede ampliar."
  "{0} is not a folder that hubkit made (it has no {1}).": "{0} no es una carpeta creada por hubkit (no tiene {1})."
  "{0} is not a record such as {\"text\": \"...\"}: mend or remove it.":
    "{0:places} no es un registro como {\"text\": \"...\"}: corrígelo o quítalo."
  "{0} is not a whole saved dataset ({1}): save it again.":
    "{0} no es un conjunto de datos guardado entero ({1}): guárdalo de nuevo."
  "{0} is not in SQuAD's form, and its columns ({1}) are not question, context and answers: name them with --pair-column, --text-column and --label-column.":
    "{0} no tiene el formato de SQuAD, y sus columnas ({1}) no son pregunta, contexto y respuestas: indícalas con --pair-column, --text-column y --label-column."
  "{0} is not laid out as {1} subtitles: save it again.":
    "{0} no tiene el formato de los subtítulos {1}: guárdalo de nuevo."
  "{0} is not the demo's own file: choose another folder, or use `hubkit run`.":
    "{0} no es el archivo original de la demostración: elige otra carpeta o usa `hubkit run`."
  "{0} is not valid JSON ({1} at column {2}): mend that line.":
    "{0:places} no es JSON válido ({1} en la columna {2}): corrige esa línea."
  "{0} is over the {1} MB limit for a YAML file.": "{0} supera el límite de {1} MB de un archivo YAML."
  "{0} is past the limit of {1} MB or {2:,} elements for its format: split it, or save it as JSONL, CSV or plain text.":
    "{0} supera el límite de {1} MB o {2} elementos de su formato: divídelo o guárdalo como JSONL, CSV o texto."
  "It is unclear which of {0} translates which: give --text-column and --pair-column each one of {1}.":
    "No está claro cuál de {0} traduce a cuál: da a --text-column y a --pair-column uno de estos valores: {1}."
  "Label numbers mean different labels in {0} and in {1}.":
    "Los números de las etiquetas significan cosas distintas en {0} y en {1}."
  "Labels of {0} that train lacks: {1}.": "Etiquetas de {0} que faltan en train: {1}."
  "Leakage: {0} of the {1} rows of {2} are also in {3} ({4}).":
    "Filtración: {0} de las {1} filas de {2} están también en {3} ({4:parts})."
  "{0}, {1} left": "{0}, faltan {1}"
  "{0}, line {1}: {2}": "{0}, línea {1}: {2:messages}"
  "{0}, line {1}, has a quotation mark or a line break out of place: put the whole cell in quotes, and double the quotes inside it.":
    "{0}, línea {1}, tiene unas comillas o un salto de línea fuera de lugar: pon toda la celda entre comillas y duplica las que lleve dentro."
  "{0}, line {1}, has {2} cell(s), and line {3} has {4}: mend that row, or put quotes around a cell that holds the separator.":
    "{0}, línea {1}, tiene {2} celda(s), y la línea {3} tiene {4}: corrige esa fila o pon entre comillas la celda que contenga el separador."
  "{0}, line {1}, has {2} columns where the others have {3}.":
    "{0}, línea {1}, tiene {2} columnas, y las demás tienen {3}."
  "{0}, line {1}, is nested too deeply: flatten it.": "{0}, línea {1}, tiene demasiados niveles: redúcelos."
  "{0}, line {1}, is nested too deeply or holds an endless number.":
    "{0}, línea {1}, tiene demasiados niveles o un número interminable."
  "{0}, line {1}, is nested too deeply to be read: save the page as text.":
    "{0}, línea {1}, tiene demasiados niveles para leerse: guarda la página como texto."
  "{0}, line {1}, is not a cue time such as 00:01:02.500 --> 00:01:04.000.":
    "{0}, línea {1}, no es una marca de tiempo como 00:01:02.500 --> 00:01:04.000."
  "{0}, line {1}, is not {2} text: mend that line, or name the right --encoding.":
    "{0}, línea {1}, no es texto {2}: corrige esa línea o indica la codificación correcta con --encoding."
  "{0}, line {1}, is not written like `T1<tab>PER 0 3<tab>Ana`: mend it.":
    "{0}, línea {1}, no tiene la forma `T1<tab>PER 0 3<tab>Ana`: corrígela."
  "{0}, line {1}, is not XML that can be read ({2}): mend it or save it again.":
    "{0}, línea {1}, no es XML legible ({2}): corrígelo o guárdalo de nuevo."
  "{0}, line {1}, quotes words that are not at its offsets: restore the text that was annotated, or mend that line.":
    "{0}, línea {1}, cita palabras que no están en esas posiciones: restaura el texto que se anotó o corrige esa línea."
  "{0} must hold `key: value` lines.": "{0} debe contener líneas `clave: valor`."
  "{0} names a file outside its folder ({1}), so it cannot be trusted.":
    "{0} nombra un archivo de fuera de su carpeta ({1}), así que no es de fiar."
  "Near-duplicates: {0} rows of {1} are almost the same as another, there or in an earlier split.":
    "Casi duplicados: {0} filas de {1} son casi iguales a otra, de esa partición o de una anterior."
  "Next: hubkit dataset build {0} --language CODE --license ID --out my-dataset":
    "Siguiente paso: hubkit dataset build {0} --language CÓDIGO --license LICENCIA --out mis-datos"
  "No Dask scheduler answers at {0}: start one with `dask scheduler`.":
    "Ningún planificador de Dask responde en {0}: inicia uno con `dask scheduler`."
  "No file matches {0}: check the pattern.": "Ningún archivo coincide con {0}: revisa el patrón."
  "No personal data of the kinds that hubkit detects, and no leakage. Names inside a text are not looked for.":
    "No hay datos personales de los tipos que detecta hubkit, ni filtraciones. No se buscan nombres dentro de los textos."
  "No row of {0} ({1}) was found.": "No se encontró ninguna fila de {0} ({1})."
  "No source has a column {0}: the columns are {1}.": "Ninguna fuente tiene la columna {0}: las columnas son {1}."
  "Not used: {0}: {1}.": "No se usó {0:sheets}: {1:parts}."
  "{0} of {1} changed after the build: build the dataset again.":
    "El archivo {0} de {1} cambió después de crearse: vuelve a crear el conjunto de datos."
  "Of {0:,} rows sampled, some seem foreign: {1}.": "En una muestra de {0} filas, algunas parecen de otro idioma: {1}."
  "One column of {0} is given for two parts: choose among {1}.":
    "Una misma columna de {0} se ha dado para dos cosas: elige entre {1}."
  "One shard killed several workers: give them more memory and run this again.":
    "Un mismo fragmento hizo caer varios procesos: dales más memoria y vuelve a intentarlo."
  "One source starts like a URL but is not one: check the address.":
    "Una de las fuentes empieza como una dirección web, pero no lo es: revísala."
  "Only the texts are read, without labels: {0}": "Solo se leen los textos, sin etiquetas: {0:messages}"
  "Or teach a model with it: hubkit finetune MODEL {0} --out my-model":
    "O ajusta un modelo con él: hubkit finetune MODELO {0} --out mi-modelo"
  "Or train a model on it: hubkit train {0} --time 10m --out my-model":
    "O entrena un modelo con él: hubkit train {0} --time 10m --out mi-modelo"
  "Overlap: {0} of the {1} rows of {2} ({3}) are in this dataset: {4} by their text, {5} by their id ({6}).":
    "Solapamiento: {0} de las {1} filas de {2} ({3}) están en estos datos: {4} por su texto y {5} por su identificador ({6:parts})."
  "Personal data in {0}, column {1}: {2} ({3}).": "Datos personales en {0}, columna {1}: {2} ({3:parts})."
  "Reading": "Leyendo"
  "Read the card in {0}, and add what only you know: hubkit card {1} --interview":
    "Lee la ficha en {0} y añade lo que solo tú sabes: hubkit card {1} --interview"
  "Redacted: {0}.": "Datos personales sustituidos: {0}."
  "Removed {0:,} lines of boilerplate.": "Líneas de avisos web eliminadas: {0}."
  "{0} repeated examples of {1} have conflicting labels.":
    "{0} ejemplos repetidos de {1} tienen etiquetas contradictorias."
  "Repeated rows, kept: {0}.": "Filas repetidas, que se conservan: {0}."
  "Rows repaired: {0}.": "Filas reparadas: {0}."
  "Rows that are also in train, kept: {0}.": "Filas que también están en train, que se conservan: {0}."
  "\nStopped. What was finished is kept: run the same command to go on.":
    "\nInterrumpido. Lo terminado se conserva: repite la misma orden para continuar."
  "The {0} column of {1} is unclear: give {2} one of {3}.":
    "No está claro cuál es la columna de {0:columns} de {1}: da a {2:columns} una de estas: {3}."
  "The disk is full: free some space and run this again.": "El disco está lleno: libera espacio y vuelve a intentarlo."
  "The download of {0} was cut short: run this again.": "La descarga de {0} se cortó: vuelve a intentarlo."
  "{0}: the file is nested deeper than the limit of {1} levels.":
    "{0:places}: el archivo supera el límite de {1} niveles."
  "The first row of {0} may be a header or an example: give --header or --no-header.":
    "La primera fila de {0} puede ser una cabecera o un ejemplo: añade --header o --no-header."
  "The front matter of {0} is not valid YAML: mend it.": "La cabecera de {0} no es YAML válido: corrígela."
  "The label {0} is read as {1}. To keep both, list the labels with --labels.":
    "La etiqueta {0} se lee como {1}. Para conservar las dos, enumera las etiquetas con --labels."
  "{0}: the labels are taken from the column {1}. Name another with --label-column.":
    "{0}: las etiquetas se toman de la columna {1}. Para usar otra, indícala con --label-column."
  "Then publish it: hubkit push {0} ORG/NAME": "Después, publícalo: hubkit push {0} ORG/NOMBRE"
  "The page {0} is not used: too much of its markup is never closed.":
    "No se usa la página {0}: tiene demasiadas marcas sin cerrar."
  "There are no examples for the task {0} in {1}: {2}.": "No hay ejemplos para la tarea {0} en {1:sheets}: {2:parts}."
  "There is no cleaning rule {0}: the rules are {1}.": "No existe la regla de limpieza {0}: las reglas son {1}."
  "There is no column {0} to drop: those that can go are {1}.":
    "No hay una columna {0} que se pueda quitar: las que sí se pueden son {1}."
  "There is no file {0}: check the path.": "No existe el archivo {0}: revisa la ruta."
  "There is no file or folder {0}: check the path.": "No existe el archivo o la carpeta {0}: revisa la ruta."
  "There is no setting {0}: {1}": "No existe el ajuste {0}: {1:parts}"
  "There is no source: name a file, a folder, a URL or a Hub dataset.":
    "No hay ninguna fuente: indica un archivo, una carpeta, una dirección web o un conjunto de datos del Hub."
  "There is no text to build from, as every row was dropped ({0}): check the sources.":
    "No queda texto, porque se descartaron todas las filas ({0}): revisa las fuentes."
  "There is no text to build from, since {0} was not used: {1}.":
    "No hay texto con el que trabajar, porque no se usó {0:sheets}: {1:parts}."
  "There is no text to build from: the sources are empty.":
    "No hay texto con el que trabajar: las fuentes están vacías."
  "There is too little text for a validation split.": "Hay muy poco texto para una partición de validación."
  "These columns would be published too: {0}. Leave one out with --drop-column.":
    "También se publicarían estas columnas: {0}. Para dejar una fuera, usa --drop-column."
  "The setting {0} is required and has no default.": "Falta el ajuste {0}, que es obligatorio."
  "The setting {0} is wrong: {1}.": "El ajuste {0} no es válido: {1:pydantic}."
  "The sources of labelled data are read together: give them one text_column and encoding.":
    "Las fuentes de datos etiquetados se leen juntas: dales la misma text_column y el mismo encoding."
  "The system stopped this ({0}): correct that and run it again.":
    "El sistema lo impidió ({0:system}): corrígelo y vuelve a intentarlo."
  "The text column of {0} is unclear: give --text-column one of {1}.":
    "No está claro cuál es la columna de texto de {0}: da a --text-column una de estas: {1}."
  "{0}: the text is taken from the column {1}. Name another with --text-column.":
    "{0}: el texto se toma de la columna {1}. Para usar otra, indícala con --text-column."
  "{0}: this is not valid YAML ({1}).": "{0:places}: esto no es YAML válido ({1})."
  "This needs the {0} extra ({1} is missing): in the hubkit clone, run pip install \".[{2}]\".":
    "Esto necesita el extra {0} (falta {1}): en la carpeta de hubkit, ejecuta pip install \".[{2}]\"."
  "{0} unpacks to more than {1} times its size: unpack it yourself, or raise --max-expansion.":
    "Al descomprimirse, {0} ocupa más de {1} veces su tamaño: descomprímelo tú o aumenta --max-expansion."
  "Warning: {0} {1}.": "Aviso: {0} {1:parts}."
  "{0} was given with a password: download it yourself and give the file.":
    "La dirección {0} lleva una contraseña: descarga tú el archivo y dalo como fuente."
  "{0} was not checked: {1}.": "No se comprobó {0:sheets}: {1:parts}."
  "{0} was not redacted, and a new version changes no old row: give it as a source instead, or add --no-redact.":
    "En {0} no se sustituyeron los datos personales, y una versión nueva no cambia las filas antiguas: dalo como fuente o añade --no-redact."
  "{0} was written by a later hubkit: upgrade to open it.":
    "{0} lo escribió una versión posterior de hubkit: actualiza para abrirlo."
  "Writing": "Escribiendo"
  "{0}: YAML aliases are not read, so write the value out, or quote a leading *.":
    "{0:places}: no se leen los alias de YAML, así que escribe el valor entero o pon entre comillas el * inicial."

# What --help shows.
help:
  "A cleaning rule to leave out.": "Una regla de limpieza que no se aplicará."
  "A column of the sources to leave out of the dataset; repeatable.":
    "Una columna de las fuentes que no se incluirá; se puede repetir."
  "A file, folder, glob, archive, URL or Hub id.":
    "Un archivo, una carpeta, un patrón, un archivo comprimido, una dirección web o un repositorio del Hub."
  "A folder, a file or a Hub id.": "Una carpeta, un archivo o un repositorio del Hub."
  "A label; repeat it to fix the labels' order and refuse any other.":
    "Una etiqueta; repite la opción para fijar su orden y rechazar cualquier otra."
  "An earlier version (a folder or Hub id) to add the sources to; its rows stay as they are.":
    "Una versión anterior (carpeta o repositorio del Hub) a la que añadir las fuentes; sus filas no cambian."
  "A test set: rows that overlap it are dropped.": "Un conjunto de prueba: se descartan las filas que coincidan con él."
  "A test set to look for in the dataset; repeatable.":
    "Un conjunto de prueba que buscar en los datos; se puede repetir."
  "A text for the model to read in the card's code.": "Un texto para que el modelo lo lea en el código de la ficha."
  "A YAML list of sources, each with its licence and credit.":
    "Una lista YAML de fuentes, cada una con su licencia y su autoría."
  "Build a dataset from your files, or check one.": "Crea un conjunto de datos con tus archivos, o comprueba uno."
  "Cut a multilingual model down to the tokens of one language.":
    "Reduce un modelo multilingüe a los tokens de un idioma."
  "Estimate a recipe's hours and cost from a short trial.":
    "Estima las horas y el coste de una receta con una prueba corta."
  "Files, folders, globs, archives, URLs or Hub ids.":
    "Archivos, carpetas, patrones, archivos comprimidos, direcciones web o repositorios del Hub."
  "Fine-tune a model on labelled data.": "Ajusta un modelo con datos etiquetados."
  "For parallel text, or a model tuned on it: what the targets are.":
    "En textos paralelos, o en un modelo ajustado con ellos: si son traducciones o resúmenes."
  "From a folder of texts to a Hugging Face dataset and language model, with true cards.":
    "De una carpeta de textos a un conjunto de datos y un modelo de lenguaje en Hugging Face, con fichas veraces."
  "Give each sentence of a file its log-probability.": "Da la log-probabilidad de cada frase de un archivo."
  "Give each text of a dataset a vector.": "Da un vector a cada texto de un conjunto de datos."
  "Grams of CO2 a kWh of the electricity used.": "Gramos de CO2 por kWh de la electricidad usada."
  "Have a model continue, translate or rewrite a text.": "Hace que un modelo continúe, traduzca o reescriba un texto."
  "How many processes work at once; up to four for a large corpus if not given.":
    "Cuántos procesos trabajan a la vez; por defecto, hasta cuatro si el corpus es grande."
  "How many times its own size a compressed file may unpack to.":
    "Cuántas veces su tamaño puede ocupar un archivo al descomprimirse."
  "How the writers agreed to this use of their texts.":
    "Cómo dieron su permiso para este uso quienes escribieron los textos."
  "How to cite it, as BibTeX; made from the rest if left out.":
    "Cómo citarlo, en BibTeX; si se omite, se compone con lo demás."
  "Label a text, with a fine-tuned model or your own labels.":
    "Etiqueta un texto, con un modelo ajustado o con tus propias etiquetas."
  "List a community's datasets and models on a page.": "Reúne en una página los datos y modelos de una comunidad."
  "Measure models on held-out text, tasks and probes.": "Mide modelos con texto apartado, tareas y sondas."
  "New here? Start with: hubkit demo": "¿Es tu primera vez? Empieza con: hubkit demo"
  "Pretrain a language model.": "Entrena un modelo de lenguaje."
  "Print the result as one JSON value.": "Muestra el resultado como un valor JSON."
  "Publish a dataset, tokenizer or model on the Hub.":
    "Publica un conjunto de datos, un tokenizador o un modelo en el Hub."
  "Publish where the recipe's push section says, once the gates pass.":
    "Publica donde diga la sección push de la receta, si se superan los controles."
  "Replace e-mail addresses, phones and other personal data.": "Sustituye correos, teléfonos y otros datos personales."
  "Rows that share this column's value stay in one split.":
    "Las filas con el mismo valor en esta columna quedan en la misma partición."
  "Run a recipe: dataset, tokenizer, model, evaluation, push.":
    "Ejecuta una receta: datos, tokenizador, modelo, evaluación y publicación."
  "Run the whole path on a small Spanish sample, offline.":
    "Hace todo el camino con una pequeña muestra en español, sin red."
  "Save and stop after this long; the same command goes on.":
    "Guarda y se detiene pasado este tiempo; la misma orden continúa."
  "Show how far each of a community's recipes is.": "Muestra el avance de cada receta de una comunidad."
  "Show the words that a model puts in a gap.": "Muestra las palabras que un modelo pone en un hueco."
  "Stop when cleaning drops more than this share of the text.":
    "Se detiene si la limpieza descarta más de esta proporción del texto."
  "The address of a Dask scheduler whose workers share this disk.":
    "La dirección de un planificador de Dask cuyos procesos comparten este disco."
  "The cleaning rules: careful ones, stricter ones for crawled pages, or none.":
    "Las reglas de limpieza: prudentes, más estrictas para páginas web, o ninguna."
  "The column of a table that holds the text.": "La columna de una tabla que contiene el texto."
  "The column of labels or tags. In CoNLL, its number from 1; in CoNLL-U, a name such as xpos.":
    "La columna de las etiquetas. En CoNLL, su número desde 1; en CoNLL-U, un nombre como xpos."
  "The column of the second text, for pairs and parallel text.":
    "La columna del segundo texto, en pares y textos paralelos."
  "The column that gives each row's variety.": "La columna que da la variedad de cada fila."
  "The column that holds the text in this source.": "La columna que contiene el texto en esta fuente."
  "The column that says train, validation or test.": "La columna que dice train, validation o test."
  "The dataset's language, where its card does not say it.": "El idioma de los datos, si su ficha no lo dice."
  "The dataset's licence, as a Hub id such as cc-by-4.0.":
    "La licencia de los datos, con su identificador del Hub, como cc-by-4.0."
  "The encoding of text files, such as cp1252; detected if not given.":
    "La codificación de los archivos de texto, como cp1252; si no se indica, se detecta."
  "The encoding of this source's text files.": "La codificación de los archivos de texto de esta fuente."
  "The folder for every stage; by default out/ and the recipe's name.":
    "La carpeta de todas las etapas; por defecto, out/ y el nombre de la receta."
  "The folder to write.": "La carpeta que se escribirá."
  "The kind of labelled data; a plain corpus if not given.":
    "El tipo de datos etiquetados; si no se indica, es un corpus."
  "The kind of labelled data, where the columns' names do not show it.":
    "El tipo de datos etiquetados, si los nombres de las columnas no lo revelan."
  "The kind of text, such as news or law.": "El tipo de texto, como prensa o leyes."
  "The language of the texts, such as es or es-MX.": "El idioma de los textos, como es o es-MX."
  "The licence that these texts came under: a Hub id, or public-domain.":
    "La licencia con la que llegaron estos textos: un identificador del Hub o public-domain."
  "The most bytes taken from one URL or Hub dataset.":
    "El máximo de bytes que se descarga de una dirección web o de un conjunto del Hub."
  "The name of a licence that has no Hub id (`other`).":
    "El nombre de una licencia sin identificador en el Hub (`other`)."
  "The name that the card shows.": "El nombre que muestra la ficha."
  "The share for testing: 0.05 of a corpus, 0.1 of labelled data.":
    "La proporción para prueba: 0.05 de un corpus, 0.1 de los datos etiquetados."
  "The share for validation: 0.05 of a corpus, 0.1 of labelled data.":
    "La proporción para validación: 0.05 de un corpus, 0.1 de los datos etiquetados."
  "The share of five-word runs that near copies share.":
    "La proporción de secuencias de cinco palabras que comparten dos filas casi iguales."
  "The steps of a community's workflows.": "Los pasos de los flujos de trabajo de una comunidad."
  "The subset (configuration) of a Hub dataset to read.":
    "El subconjunto (configuración) que se lee de un conjunto de datos del Hub."
  "The variety of these texts, such as es-MX.": "La variedad de estos textos, como es-MX."
  "The variety of the texts, such as es-MX or es-419.": "La variedad de los textos, como es-MX o es-419."
  "The web address of that licence's text.": "La dirección web del texto de esa licencia."
  "Train a tokenizer, or compare several.": "Entrena un tokenizador, o compara varios."
  "What counts as one document in a plain text file.":
    "Qué cuenta como un documento en un archivo de texto: el archivo, el párrafo o la línea."
  "What it is for.": "Para qué sirve."
  "What it leaves out or gets wrong.": "Qué le falta o en qué se equivoca."
  "What the card calls it; the file's or folder's name if not given.":
    "Cómo la llama la ficha; por defecto, como el archivo o la carpeta."
  "What to do with rows that are clearly in another language.":
    "Qué hacer con las filas que están claramente en otro idioma: avisar o descartarlas."
  "Where the model was trained.": "Dónde se entrenó el modelo."
  "Where to report a problem or ask for a text's removal.":
    "Dónde avisar de un problema o pedir que se retire un texto."
  "Whether a table's first row names its columns. Without one they are called 1, 2, 3.":
    "Si la primera fila de una tabla da nombre a las columnas. Si no, se llaman 1, 2, 3."
  "Whether file names such as dev-es.tsv give splits. By default, where they clearly do.":
    "Si nombres de archivo como dev-es.tsv indican la partición. Por defecto, cuando está claro."
  "Which repeated rows of a corpus go: exact and near copies, exact ones, or none.":
    "Qué filas repetidas se quitan de un corpus: las iguales y casi iguales, solo las iguales, o ninguna."
  "Who made it.": "Quién lo hizo."
  "Who paid for it.": "Quién lo financió."
  "Who wrote or collected these texts.": "Quién escribió o reunió estos textos."
  "Who wrote or collected the texts.": "Quién escribió o reunió los textos."
  "Write a card, or check one.": "Escribe una ficha, o comprueba una."
  "Write a community's repository: forms, workflows and guides.":
    "Crea el repositorio de una comunidad: formularios, flujos de trabajo y guías."
  "Write the page that a maintainer approves.": "Escribe la página de revisión que aprueba un responsable."

# Clauses that stand inside a message.
parts:
  "a corpus, not to labelled data": "un corpus, no con datos etiquetados"
  "copying the input": "copiar la entrada"
  "did you mean {0}?": "¿querías decir {0}?"
  "does not have one tag for each token: mend that row": "no tiene una etiqueta por cada token: corrige esa fila"
  "{0} ({1} files in all were not used)": "{0:parts} (en total, {1} archivos sin usar)"
  "first at row {0}": "primero en la fila {0}"
  "first at rows {0}": "primero en las filas {0}"
  "forbids commercial use": "prohíbe el uso comercial"
  "forbids publishing changed versions": "prohíbe publicar versiones modificadas"
  "has a list under {0}: give one label a row": "tiene una lista en {0}: pon una sola etiqueta por fila"
  "has a number under {0} whose '{1}' may mark thousands: write it like 1234.5":
    "tiene en {0} un número cuyo signo '{1}' podría separar los miles: escríbelo como 1234.5"
  "has an unknown value under {0}: write train, validation or test":
    "tiene un valor desconocido en {0}: escribe train, validation o test"
  "has no {0}: fill it in, or remove the row": "no tiene {0}: rellénalo o quita la fila"
  "has none of the letters {0}: its accents may have been stripped, or it is in another language":
    "no tiene ninguna de las letras {0}: puede que haya perdido las tildes o que esté en otro idioma"
  "has no plain number under {0}: write it like 1234.5": "no tiene un número simple en {0}: escríbelo como 1234.5"
  "has no question or no context: mend that row": "no tiene pregunta o no tiene contexto: corrige esa fila"
  "has nothing under {0}: label it, or remove the row": "no tiene nada en {0}: ponle etiqueta o quita la fila"
  "has terms that hubkit cannot compare with another licence's":
    "tiene condiciones que hubkit no puede comparar con las de otra licencia"
  "holds pairs such as Ã± for ñ: check --encoding, and look at the samples in the card":
    "contiene pares como Ã± en lugar de ñ: revisa --encoding y mira los ejemplos de la ficha"
  "holds the mark �, where an earlier conversion lost a letter: look for a better copy":
    "contiene el signo �, donde una conversión anterior perdió una letra: busca una copia mejor"
  "`hubkit dataset build` redacts personal data": "`hubkit dataset build` sustituye los datos personales"
  "hubkit does not read {0} files; {1}": "hubkit no lee archivos {0}; {1:parts}"
  "if it is plain text, name it .txt": "si es texto sin formato, ponle la extensión .txt"
  "in the header": "en la cabecera"
  "{0} is not a language code such as es, es-MX or es-419": "{0} no es un código de idioma como es, es-MX o es-419"
  "{0} is not a licence id of the Hub: give one such as {1} or, if none fits, other":
    "{0} no es un identificador de licencia del Hub: indica uno como {1} o, si ninguno sirve, other"
  "{0} is not an encoding such as utf-8, cp1252 or utf-16": "{0} no es una codificación como utf-8, cp1252 o utf-16"
  "is not in its context: copy it from there": "no está en su contexto: cópiala de ahí"
  "{0} is not one of {1}": "{0} no es uno de estos: {1}"
  "{0} is not written like {1}": "{0} no está escrito como {1:examples}"
  "{0} is on a private network": "{0} está en una red privada"
  "it describes the collection; to include it, give it as a source":
    "describe la colección; para incluirlo, dalo como fuente"
  "it does not hold text (if it does, name its --encoding)":
    "no contiene texto (si lo contiene, indica su codificación con --encoding)"
  "it has no rows": "no tiene filas"
  "it has no text": "no tiene texto"
  "it has no text, only pictures of pages; run OCR on it first":
    "no tiene texto, solo imágenes de las páginas; pásale antes un OCR"
  "it has other columns; save it apart to use it": "tiene otras columnas; guárdala aparte para usarla"
  "it holds no records": "no contiene registros"
  "it is a hidden or system file": "es un archivo oculto o del sistema"
  "it is a link": "es un enlace"
  "it is a link or a device": "es un enlace o un dispositivo"
  "it is a link to a folder, or to a file outside this one; give its target as a source":
    "es un enlace a una carpeta o a un archivo de fuera de esta; da su destino como fuente"
  "it is damaged, locked with a password, or not really {0}":
    "está dañado, está protegido con contraseña o no es realmente un {0}"
  "it is damaged, locked with a password, or not really a PDF":
    "está dañado, está protegido con contraseña o no es realmente un PDF"
  "it is empty": "no contiene nada"
  "it is hidden; show it to use it": "está oculta; muéstrala para usarla"
  "it is locked with a password": "está protegido con contraseña"
  "it is locked with DRM": "está protegido con DRM"
  "it is not a regular file": "no es un archivo normal"
  "it is not a table (CSV, TSV, xlsx, JSON, JSONL or Parquet)":
    "no es una tabla (CSV, TSV, xlsx, JSON, JSONL o Parquet)"
  "it is not CoNLL (a token and its tag on each line), or BRAT text with its .ann":
    "no es CoNLL (un token y su etiqueta en cada línea) ni un texto de BRAT con su .ann"
  "it is not subtitles, since it runs {0:,} characters without a cue time":
    "no son subtítulos, porque tiene {0} caracteres seguidos sin marca de tiempo"
  "it is zipped by a method other than Deflate, so unpack it yourself":
    "no está comprimido con el método Deflate, así que descomprímelo tú"
  "its label column is empty": "su columna de etiquetas está vacía"
  "its path leads outside the archive": "su ruta sale del archivo comprimido"
  "labelled data, so give the task too": "datos etiquetados, así que indica también --task"
  "looks like a spreadsheet's total: remove it, or move it up":
    "parece el total de una hoja de cálculo: quítalo o súbelo"
  "looks like a title: remove the rows above the first example":
    "parece un título: quita las filas que haya sobre el primer ejemplo"
  "no licence fits all the sources, so publish them apart":
    "ninguna licencia sirve para todas las fuentes, así que publícalas por separado"
  "none of its columns holds text": "ninguna de sus columnas contiene texto"
  "occurs more than once in its context: give its answer_start":
    "aparece más de una vez en su contexto: indica su answer_start"
  "one of its chapters is not text": "uno de sus capítulos no es texto"
  "requires credit to its authors": "exige reconocer la autoría"
  "requires the same terms for what is made from it": "exige las mismas condiciones para las obras derivadas"
  "{0} ({1} rows are like it)": "{0:parts} (hay {1} filas así)"
  "save it as {0}": "guárdalo como {0}"
  "see the report": "mira el informe"
  "the Hub has no id for the public domain, so use cc0-1.0":
    "el Hub no tiene identificador para el dominio público, así que usa cc0-1.0"
  "The setting {0} applies to {1}": "El ajuste {0} se usa con {1:parts}"
  "the settings here are {0}.": "aquí los ajustes son {0}."
  "use the licence {0}": "usa la licencia {0}"

# Tables' headers.
headers:
  "split | rows | duplicates": "partición | filas | duplicados"
  "split | rows | words | bytes": "partición | filas | palabras | bytes"

# Tables' cells, in the columns that hold hubkit's own words.
cells:
  "{0:,}": "{0}"
  "copying the input": "copiar la entrada"

# A place in a file. The value may also be a bare path, so nothing else belongs here.
places:
  "{0}, {1}": "{0}, {1:spots}"
  "{0}, {1},": "{0}, {1:spots},"
  "A row of {0}": "Una fila de {0}"
  "A value in {0}": "Un valor de {0}"
  "{0}, item {1},": "{0}, elemento {1},"
  "{0}, line {1}": "{0}, línea {1}"
  "{0}, line {1},": "{0}, línea {1},"

# What the command-line library says.
typer:
  "{0}": "{0:help}"
  "Arguments": "Argumentos"
  "Commands": "Órdenes"
  "[default: {0}]": "[por defecto: {0}]"
  "{0}  [default: {1}]": "{0:help}  [por defecto: {1}]"
  "{0} [default: {1}]": "{0:help} [por defecto: {1}]"
  "Got unexpected extra argument(s) ({0})":
    "Sobra esto: {0}. Pon entre comillas los nombres y textos que tengan espacios."
  "Missing argument {0}.": "Falta el argumento {0}."
  "Missing command.": "Falta la orden."
  "Missing option {0}.": "Falta la opción {0}."
  "No such command {0}.": "No existe la orden {0}."
  "No such command {0}. Did you mean {1}?": "No existe la orden {0}. ¿Querías decir {1}?"
  "No such option: {0}": "No existe la opción {0}."
  "No such option: {0} (Possible options: {1})": "No existe la opción {0}. ¿Querías decir {1}?"
  "Option {0} does not take a value.": "La opción {0} no lleva valor."
  "Option {0} requires an argument.": "La opción {0} necesita un valor."
  "Options": "Opciones"
  "[required]": "[obligatorio]"
  "{0}  [required]": "{0:help}  [obligatorio]"
  "{0} [required]": "{0:help} [obligatorio]"
  "Show this message and exit.": "Muestra esta ayuda."
  "Usage: ": "Uso: "

# What the validation library says.
pydantic:
  "{0}": "{0:parts}"
  "Input should be '{0}'": "debe ser '{0}'"
  "Input should be a finite number": "debe ser un número finito"
  "Input should be a multiple of {0}": "debe ser múltiplo de {0}"
  "Input should be a valid boolean": "debe ser true o false"
  "Input should be a valid boolean, unable to interpret input": "debe ser true o false"
  "Input should be a valid dictionary": "debe contener líneas `clave: valor`"
  "Input should be a valid dictionary or instance of {0}": "debe contener líneas `clave: valor` ({0})"
  "Input should be a valid integer": "debe ser un número entero"
  "Input should be a valid integer, got a number with a fractional part": "debe ser un número entero"
  "Input should be a valid integer, unable to parse string as an integer": "debe ser un número entero"
  "Input should be a valid list": "debe ser una lista"
  "Input should be a valid number": "debe ser un número, con punto para los decimales"
  "Input should be a valid number, unable to parse string as a number":
    "debe ser un número, con punto para los decimales"
  "Input should be a valid string": "debe ser un texto"
  "Input should be greater than {0}": "debe ser mayor que {0}"
  "Input should be greater than or equal to {0}": "debe ser como mínimo {0}"
  "Input should be less than {0}": "debe ser menor que {0}"
  "Input should be less than or equal to {0}": "debe ser como máximo {0}"
  "Input should be '{0}' or '{1}'": "debe ser '{0}' o '{1}'"
  "String should match pattern {0}": "debe ajustarse al patrón {0}"

# What the operating system says.
system:
  "File name too long": "el nombre es demasiado largo"
  "File too large": "un archivo es demasiado grande"
  "Is a directory": "es una carpeta"
  "No such file or directory": "no existe"
  "Not a directory": "no es una carpeta"
  "Permission denied": "no tienes permiso"
  "Read-only file system": "el disco es de solo lectura"

# The thousands mark.
numbers:
  ",": "\u00a0"

columns:
  "label": "etiquetas"
  "second text": "segundo texto"
  "tags": "etiquetas"
  "text": "texto"
  "--text-column and --pair-column each": "--text-column y a --pair-column"

examples:
  "200MB or 2GB": "200MB o 2GB"
  "500k, 20M or 2B": "500k, 20M o 2B"
  "90s, 10m or 1h30m": "90s, 10m o 1h30m"

kinds:
  "dataset": "conjunto de datos"
  "model": "modelo"
  "tokenizer": "tokenizador"

sheets:
  "{0}, sheet {1}": "{0}, hoja {1}"
  "the source": "la fuente"

spots:
  "example {0}": "ejemplo {0}"
  "line {0}": "línea {0}"
  "row {0}": "fila {0}"
  "sheet {0}, {1}": "hoja {0}, {1:spots}"
