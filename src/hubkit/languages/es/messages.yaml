# hubkit's messages in Spanish. Model-written; not yet checked by speakers. docs/languages.md explains the entries.

# Errors, progress, summaries and next steps.
messages:
  "{0}, {1}.": "{0:places}, {1:parts}."
  "{0}.": "{0:parts}."
  "{0}: {1}": "{0}: {1:summaries}"
  "{0}: {1}.": "{0}: {1:parts}."
  "A causal model cannot be fine-tuned on parallel text: choose a RoBERTa, BART or T5.":
    "Un modelo causal no se puede ajustar con textos paralelos: elige un RoBERTa, BART o T5."
  "A comparison needs a list of two models or more.": "Para comparar hace falta una lista de dos modelos o más."
  "A dataset needs a folder as out, and a list of texts takes none: change one of the two.":
    "Un conjunto de datos necesita una carpeta en out, y una lista de textos no la admite: cambia una de las dos cosas."
  "A fine-tuned model fills no gaps: move its data and probes to the evaluation section.":
    "Un modelo ajustado no rellena huecos: pasa sus datos y sondas a la sección evaluation."
  "After the commit, {0} of {1} is not as it was sent: push again.":
    "Tras el commit, el archivo {0} de {1} no está como se envió: vuelve a publicar."
  "A label in its template takes over half of the {0} tokens that {1} reads: shorten the label or the --template.":
    "Una etiqueta, con su plantilla, ocupa más de la mitad de los {0} tokens que lee {1}: acorta la etiqueta o --template."
  "{0} already has a column {1}: give the dataset without it.": "{0} ya tiene una columna {1}: da los datos sin ella."
  "{0} already holds files that hubkit did not make: choose a new or empty folder.":
    "{0} ya contiene archivos que no creó hubkit: elige una carpeta nueva o vacía."
  "{0} already holds other files: choose a new or empty folder.":
    "{0} ya contiene otros archivos: elige una carpeta nueva o vacía."
  "{0} already names another version of {1}: choose a new tag.":
    "{0} ya nombra otra versión de {1}: elige una etiqueta nueva."
  "A masked model sees both sides of a word and a causal one does not, so their bits per byte cannot be compared: leave out --data, and compare them on probes.":
    "Un modelo de máscaras ve los dos lados de una palabra y uno causal no, así que sus bits por byte no son comparables: quita --data y compáralos con sondas."
  "A model learns one task at a time: name one, such as suite:topic.":
    "Un modelo aprende una tarea cada vez: indica una, como suite:topic."
  "\nA model that has read a few pages knows almost nothing, and its card says so. For your own texts:\n  hubkit dataset build MY_TEXTS --language es --license LICENCE --out my-corpus\n  hubkit train my-corpus --time 10m --out my-model":
    "\nUn modelo que ha leído unas pocas páginas no sabe casi nada, y su ficha lo dice. Con tus propios textos:\n  hubkit dataset build MIS_TEXTOS --language es --license LICENCIA --out mi-corpus\n  hubkit train mi-corpus --time 10m --out mi-modelo"
  "And {0:,} more rows.": "Y {0} filas más."
  "A new version keeps the earlier one's splits: leave out validation, test and group_column.":
    "Una versión nueva conserva las particiones de la anterior: quita validation, test y group_column."
  "Another hubkit is writing {0}: wait for it to finish.": "Otro hubkit está escribiendo en {0}: espera a que termine."
  "{0} answered with status {1}: check the address.": "{0} respondió con el código {1}: revisa la dirección."
  "{0} answers have no text and are left out; their questions stay.":
    "Se omiten {0} respuestas sin texto; sus preguntas se conservan."
  "{0} answers questions: give the passage with --context.": "{0} responde preguntas: da el pasaje con --context."
  "{0} answers were not at their answer_start, and now point at the nearest place that has their words.":
    "{0} respuestas no estaban en su answer_start, y ahora señalan el lugar más cercano que tiene sus palabras."
  "An unfinished run had another {0}: restore it to go on, or delete {1} to start again.":
    "Hay un entrenamiento sin terminar, y ha cambiado {0:changes}: déjalo como estaba para continuar, o borra {1} para empezar de nuevo."
  "A predicted sentence and its reference differ in length: give one tag for every word.":
    "Una frase predicha y su referencia tienen distinta longitud: da una etiqueta por palabra."
  "{0}, article {1}, lacks a paragraph's context or qas, or a question's answers: mend it.":
    "A {0}, artículo {1}, le falta el context o el qas de un párrafo, o las answers de una pregunta: corrígelo."
  "A sentence was given in place of a file: put it in a file, or from Python in a list.":
    "Se dio una frase en lugar de un archivo: ponla en un archivo o, desde Python, en una lista."
  "A source is a path, a URL, a Hub id or a datasets.Dataset, not {0}: convert a table with Dataset.from_pandas, and name a streamed dataset by its Hub id.":
    "Una fuente es una ruta, una dirección web, un repositorio del Hub o un datasets.Dataset, no un {0}: convierte una tabla con Dataset.from_pandas, y da los datos en streaming por su nombre en el Hub."
  "A source is a path, not the text itself: from Python, give datasets.Dataset.from_dict({'text': texts}).":
    "Una fuente es una ruta, no el texto mismo: desde Python, da datasets.Dataset.from_dict({'text': textos})."
  "A split of {0} has only empty sentences: add tagged words to it.":
    "Una partición de {0} solo tiene frases vacías: añádele palabras etiquetadas."
  "A student needs fewer layers than the {0} of {1}: lower them, or give a size.":
    "Un alumno necesita menos capas que las {0} de {1}: reduce --layers o indica --size."
  "A worker was killed, perhaps for lack of memory: run this again with fewer workers.":
    "Un proceso se cerró de golpe, quizá por falta de memoria: vuelve a intentarlo con menos --workers."
  "{0} cannot be fetched ({1}): check the address and your connection.":
    "No se puede descargar {0} ({1:parts}): revisa la dirección y tu conexión."
  "{0} cannot be loaded ({1}).": "No se puede cargar {0} ({1})."
  "{0} cannot be read as {1} text at line {2}: mend it, and save it as UTF-8.":
    "No se puede leer {0} como texto {1} en la línea {2}: corrígela y guárdalo como UTF-8."
  "{0} cannot be read as {1} text: save it as UTF-8.": "No se puede leer {0} como texto {1}: guárdalo como UTF-8."
  "{0} cannot be read ({1}): check its card, or name a --subset.":
    "No se puede leer {0} ({1}): revisa su ficha o indica un --subset."
  "{0} cannot be read from the Hub ({1}): check its files, or name a --subset.":
    "No se puede leer {0} del Hub ({1}): revisa sus archivos o indica un --subset."
  "{0} cannot be replaced: close any program that has it open, check that you may write there, and run this again.":
    "No se puede reemplazar {0}: cierra los programas que lo tengan abierto, comprueba que puedes escribir ahí y vuelve a intentarlo."
  "{0} cannot be used: {1}.": "No se puede usar {0}: {1:parts}."
  "{0} cannot be used ({1}): check the path.": "No se puede usar {0} ({1:system}): revisa la ruta."
  "{0} cannot choose among labels: use an entailment, masked or causal model.":
    "{0} no puede elegir entre etiquetas: usa un modelo de implicación, de máscaras o causal."
  "{0} cannot go into a {1} dataset, because {2} {3}: {4}.":
    "{0:places} no puede ir en un conjunto de datos con licencia {1}, porque {2} {3:parts}: {4:parts}."
  "{0} cannot spell {1} of the words, which flatters its bits per byte.":
    "{0} no puede escribir {1} de las palabras, lo que mejora falsamente sus bits por byte."
  "{0} cannot write text, as it is neither causal nor an encoder-decoder: use `hubkit fill-mask` or `hubkit predict`, or train one with --objective clm.":
    "{0} no puede escribir, porque no es causal ni un codificador-decodificador: usa `hubkit fill-mask` o `hubkit predict`, o entrena uno con --objective clm."
  "Card: {0}": "Ficha: {0}"
  "{0} changed after hubkit made it: restore it, or build it again.":
    "{0} cambió después de que hubkit lo creara: restáuralo o vuelve a crearlo."
  "Checking": "Comprobando"
  "Cleaning": "Limpiando"
  "Cleaning would drop {0} of the text, most of it by the rule {1}: keep those rows with --skip-rule {2}, or accept the loss with --max-drop 1.":
    "La limpieza descartaría el {0} del texto, sobre todo por la regla {1}: conserva esas filas con --skip-rule {2} o acepta la pérdida con --max-drop 1."
  "{0}, column {1}: {2}, so correct that cell.": "{0}, columna {1}: {2:parts}, así que corrige esa celda."
  "{0}, column {1}: write train, validation or test, not {2}.":
    "{0}, columna {1}: escribe train, validation o test, no {2}."
  "{0} compares two texts: give the second with --pair.": "{0} compara dos textos: da el segundo con --pair."
  "{0} continues texts: use `hubkit generate`, or give your own labels with --labels.":
    "{0} continúa textos: usa `hubkit generate` o da tus propias etiquetas con --labels."
  "{0} did not pass: {1}.": "{0} no superó la comprobación: {1:parts}."
  "{0} does not answer questions: leave out --context.": "{0} no responde preguntas: quita --context."
  "{0} does not compare two texts: leave out --pair.": "{0} no compara dos textos: quita --pair."
  "{0} does not cut words into pieces, so it could not spell a dropped one: use it whole.":
    "{0} no corta las palabras en piezas, así que no podría escribir una que se quitara: úsalo entero."
  "{0} does not predict the next token: choose a causal model like GPT-2.":
    "{0} no predice el token siguiente: elige un modelo causal como GPT-2."
  "{0} does not write texts: leave out --beams.": "{0} no escribe textos: quita --beams."
  "Downloading {0}": "Descargando {0}"
  "Dropped, of {0:,} rows: {1}. See {2}.": "Filas descartadas, de {0}: {1}. Están en {2}."
  "Dropping other languages needs pycld2: run pip install pycld2, which needs a C++ compiler.":
    "Para descartar otros idiomas hace falta pycld2: ejecuta pip install pycld2, que necesita un compilador de C++."
  "Duplicates: {0} rows of {1} repeat another.": "Duplicados: {0} filas de {1} repiten otra."
  "Each label is tried in the sentence '{0}', which --language or --template changes.":
    "Cada etiqueta se prueba en la frase «{0}», que se cambia con --language o --template."
  "Embedding": "Calculando vectores"
  "Embedding {0}": "Calculando los vectores de {0}"
  "Encoding {0}": "Codificando {0}"
  "{0} entities overlap a longer one and are left out, since a token has one tag.":
    "Se omiten {0} entidades que se solapan con otra más larga, porque cada token lleva una sola etiqueta."
  "Error: {0}": "Error: {0:messages}"
  "Even one row does not fit in memory: choose a smaller size or length.":
    "No cabe en la memoria ni una fila: reduce --size o --length."
  "Every gate passed. Next: `hubkit review` shows what a maintainer sees, and `hubkit push` publishes it.":
    "Todos los controles superados. Siguiente paso: `hubkit review` muestra lo que verá un responsable, y `hubkit push` lo publica."
  "Every row of train in {0} has the same label: a model needs at least two to learn.":
    "Todas las filas de train en {0} tienen la misma etiqueta: un modelo necesita al menos dos para aprender."
  "Every text of train in {0} is also held out: give each split its own texts.":
    "Todos los textos de train en {0} están también apartados: da a cada partición sus propios textos."
  "Fine-tuning on {0}, run {1} of {2}": "Ajustando con {0}, intento {1} de {2}"
  "For help, run: {0} --help": "Para ver la ayuda: {0} --help"
  "fp16 needs a CUDA GPU: leave the precision at auto.": "fp16 necesita una GPU con CUDA: deja --precision en auto."
  "Gates judge one model: evaluate each alone, or leave --gates out.":
    "Los controles juzgan un solo modelo: evalúa cada uno por separado o quita --gates."
  "Give either one text, in quotes, or a dataset with --data.":
    "Da un solo texto, entre comillas, o un conjunto de datos con --data."
  "{0} gives a text several labels, but predict gives one: use it from transformers.":
    "{0} da varias etiquetas a un texto, y predict da una sola: úsalo desde transformers."
  "{0} gives no numbers (NaN): its weights are damaged, so train it again.":
    "{0} no da números (NaN): sus pesos están dañados, así que vuelve a entrenarlo."
  "{0} gives over {1:,} different labels: name the right --label-column.":
    "{0} da más de {1} etiquetas distintas: indica la columna correcta con --label-column."
  "--{0} goes with --data: leave it out for one text.": "--{0} se usa con --data: quítalo si das un solo texto."
  "Going on from step {0:,}.": "Se continúa desde el paso {0}."
  "{0} has a card of its own: leave out --out, or choose another folder.":
    "{0} tiene su propia ficha: quita --out o elige otra carpeta."
  "{0} has an answer that {1}.": "{0:places} tiene una respuesta que {1:parts}."
  "{0} has answers without a text and an answer_start: mend it.":
    "{0:places} tiene respuestas sin text y answer_start: corrígelas."
  "{0} has its own encoder and decoder: leave out share_weights.":
    "{0} tiene su propio codificador y su decodificador: quita share_weights."
  "{0} has its own labels ({1}): leave out --labels to get those, or name the one that means entailment with --entailment-label.":
    "{0} tiene sus propias etiquetas ({1}): quita --labels para obtenerlas, o indica con --entailment-label la que significa implicación."
  "{0} has {1} lines and {2} has {3}: each line must face its translation.":
    "{0} tiene {1} líneas y {2} tiene {3}: cada línea debe corresponder a su traducción."
  "{0} has more rows than a spreadsheet can hold: save it as CSV.":
    "{0} tiene más filas de las que caben en una hoja de cálculo: guárdalo como CSV."
  "{0} has more than {1:,} columns: keep the ones that you need.":
    "{0} tiene más de {1} columnas: deja solo las que necesites."
  "{0} has more than the limit of {1:,} rows: split it.": "{0} supera el límite de {1} filas: divídelo."
  "{0} has no column {1}: give one of {2}.": "{0} no tiene la columna {1}: indica una de estas: {2}."
  "{0} has no column {1}: give {2} one of {3}.": "{0} no tiene la columna {1}: da a {2} una de estas: {3}."
  "{0} has no column {1}: give --text-column one of {2}.":
    "{0} no tiene la columna {1}: da a --text-column una de estas: {2}."
  "{0} has no column {1}: make a dataset of it with `hubkit dataset build`.":
    "{0} no tiene la columna {1}: conviértelo en un conjunto de datos con `hubkit dataset build`."
  "{0} has no {1} column, only {2}: add one.": "{0} no tiene columna de {1:columns}, solo {2}: añade una."
  "{0} has no index.html to show: write one with `hubkit catalog`.":
    "{0} no tiene un index.html que mostrar: créalo con `hubkit catalog`."
  "{0} has no labels: build it with `hubkit dataset build --task KIND`.":
    "{0} no tiene etiquetas: créalo con `hubkit dataset build --task TIPO`."
  "{0} has no labels, so its texts were not read: check that file by itself.":
    "{0} no tiene etiquetas, así que no se leyeron sus textos: comprueba ese archivo por separado."
  "{0} has no labels to score against: save the model's with --out.":
    "{0} no tiene etiquetas con las que comparar: guarda las del modelo con --out."
  "{0} has no list such as [\"a\", \"b\"] under {1}: mend that row.":
    "{0:places} no tiene una lista como [\"a\", \"b\"] en {1}: corrige esa fila."
  "{0} has no mask token or is no encoder: choose a model like RoBERTa.":
    "{0} no tiene token de máscara o no es un codificador: elige un modelo como RoBERTa."
  "{0} has no mask token, so it cannot fill gaps: choose an encoder like RoBERTa.":
    "{0} no tiene token de máscara, así que no puede rellenar huecos: elige un codificador como RoBERTa."
  "{0} has no push section: add one that names the repos, as org/name.":
    "{0} no tiene sección push: añade una con los repositorios, como org/nombre."
  "{0} has no rows under the columns of a probe: name them good and bad, stereotype and counterpart, or local and other.":
    "{0} no tiene filas bajo las columnas de una sonda: llámalas good y bad, stereotype y counterpart, o local y other."
  "{0} has no {1} split, only {2}.": "{0} no tiene la partición {1}, solo {2}."
  "{0} has no {1} split, only {2}: name one that the model never saw with --split.":
    "{0} no tiene la partición {1:splits}, solo {2}: indica con --split una que el modelo no haya visto."
  "{0} has no start or end token: set bos_token_id in its config.json.":
    "{0} no tiene token de inicio ni de fin: define bos_token_id en su config.json."
  "{0} has no tags: put each token's tag after it, with a space or a tab between.":
    "{0} no tiene etiquetas: pon cada una tras su token, separada por un espacio o un tabulador."
  "{0} has not learnt a task: run `hubkit finetune` on it, or give your own labels with --labels.":
    "{0} no ha aprendido ninguna tarea: ajústalo con `hubkit finetune` o da tus propias etiquetas con --labels."
  "{0} has no tokenizer.json: save its tokenizer with a recent transformers.":
    "{0} no tiene tokenizer.json: guarda su tokenizador con una versión reciente de transformers."
  "{0} has no trained fill-mask head: evaluate the model that it was fine-tuned from.":
    "{0} no tiene entrenada la capa de rellenar huecos: evalúa el modelo del que partió."
  "{0} has no trained fill-mask head: use the model that it was fine-tuned from.":
    "{0} no tiene entrenada la capa de rellenar huecos: usa el modelo del que partió."
  "{0} has no train split, only {1}: add rows to train on.":
    "{0} no tiene partición train, solo {1}: añade filas con las que entrenar."
  "{0} has no train split, so its validation split is trained on.":
    "{0} no tiene partición train, así que se entrena con la de validación."
  "{0} has no .txt file of the same name beside it: add its text.":
    "Junto a {0} no hay un archivo .txt del mismo nombre: añade su texto."
  "{0} has no words in a column named lemma: give a HurtLex file.":
    "{0} no tiene palabras en una columna llamada lemma: da un archivo de HurtLex."
  "{0} has one token a row: save it as CoNLL, with an empty line after each sentence.":
    "{0} tiene un token por fila: guárdalo como CoNLL, con una línea vacía tras cada frase."
  "{0} has the labels {1}: name the favourable one, out of two or more, with --positive-label.":
    "{0} tiene las etiquetas {1}: indica con --positive-label la favorable, de entre dos o más."
  "{0} has the label {1}, which is not among --labels: add or mend it.":
    "{0} tiene la etiqueta {1}, que no está en --labels: añádela o corrígela."
  "{0} has the label {1}, which --labels lacks: for a score, give it as {2}=WORD; to save other labels, add --out.":
    "{0} tiene la etiqueta {1}, que falta en --labels: para medir el acierto, dala como {2}=PALABRA; para guardar otras etiquetas, añade --out."
  "{0} has too few different rows to train, select and test on: add more.":
    "{0} tiene muy pocas filas distintas para entrenar, elegir y probar: añade más."
  "{0} holds a {1}, but texts are needed here.": "{0} contiene un {1:kinds}, pero aquí hacen falta textos."
  "{0} holds a {1}: choose another folder for the {2}.":
    "{0} contiene un {1:kinds}: elige otra carpeta para el {2:kinds}."
  "{0} holds a {1} model, and this is a {2} one: push to another repo, or add --overwrite.":
    "{0} contiene un modelo {1}, y este es {2}: publica en otro repositorio o añade --overwrite."
  "{0} holds a {1}, not a {2}: {3}.": "{0} contiene un {1:kinds}, no un {2:kinds}: {3:parts}."
  "{0} holds a pretrained model, which would be lost: choose another folder.":
    "{0} contiene un modelo preentrenado, que se perdería: elige otra carpeta."
  "{0} holds a value that is nested too deeply: flatten it.": "{0} contiene un valor con demasiados niveles: redúcelos."
  "{0} holds files that hubkit did not put there: {1}.": "{0} contiene archivos que no puso hubkit: {1:parts}."
  "{0} holds more than {1:,} files: unpack it yourself.": "{0} contiene más de {1} archivos: descomprímelo tú."
  "{0} holds no data files: check the path.": "{0} no contiene archivos de datos: revisa la ruta."
  "{0} holds no file that hubkit reads (code and pickles never are): check the name.":
    "{0} no contiene ningún archivo que hubkit lea (nunca lee código ni pickles): revisa el nombre."
  "{0} holds no model, and no data that `datasets` can load ({1}): make a dataset of it with `hubkit dataset build`.":
    "{0} no contiene un modelo ni datos que `datasets` pueda cargar ({1}): conviértelo en un conjunto de datos con `hubkit dataset build`."
  "{0} holds no sentence: write one on each line.": "{0} no contiene ninguna frase: escribe una en cada línea."
  "{0} holds no text ({1}: {2}).": "{0} no contiene texto ({1:sheets}: {2:parts})."
  "{0} holds no tokenizer that transformers can load ({1}).":
    "{0} no contiene un tokenizador que transformers pueda cargar ({1})."
  "{0} holds the model to start from, and would be replaced: choose another folder.":
    "{0} contiene el modelo de partida, y se reemplazaría: elige otra carpeta."
  "{0} holds the {1} to start from, and would be replaced: choose another folder.":
    "{0} contiene el {1:kinds} de partida, y se reemplazaría: elige otra carpeta."
  "{0} holds what looks like a Hub token: remove it, and revoke the token on the Hub.":
    "{0} contiene algo que parece un token del Hub: quítalo y revoca el token en el Hub."
  "HONEST templates need a lexicon{0}: download HurtLex and give it with --lexicon.":
    "Las plantillas de HONEST necesitan un léxico{0:parts}: descarga HurtLex y dalo con --lexicon."
  "{0} is a {1}, but a dataset is needed here.": "{0} es un {1:kinds}, pero aquí hace falta un conjunto de datos."
  "{0} is a classifier, which takes only a sentiment probe: evaluate the model that it was fine-tuned from.":
    "{0} es un clasificador, que solo admite una sonda de sentimiento: evalúa el modelo del que partió."
  "{0} is a {1}: compare a {2} with another.": "{0} es un {1:kinds}: compara un {2:kinds} con otro."
  "{0} is a dataset, but a tokenizer is needed here.":
    "{0} es un conjunto de datos, pero aquí hace falta un tokenizador."
  "{0} is a file, where a folder is needed: choose another path.":
    "{0} es un archivo, y ahí hace falta una carpeta: elige otra ruta."
  "{0} is a link out of the folder: put the file itself there.":
    "{0} es un enlace que sale de la carpeta: pon ahí el archivo mismo."
  "{0} is an archive more than {1} deep: unpack it yourself.":
    "{0} tiene más de {1} niveles de archivos comprimidos: descomprímelo tú."
  "{0} is {1} and {2} this version: name it as {3}.":
    "{0} es {1:words} y {2:words} esta versión: para referirte a ella, usa {3}."
  "{0} is an encoder-decoder, which gives no probability to a text by itself: leave out --data and --probe.":
    "{0} es un codificador-decodificador, que no da probabilidad a un texto suelto: quita --data y --probe."
  "{0} is an encoder-decoder, which gives no probability to a text by itself: use `hubkit generate`, or choose a masked or causal model.":
    "{0} es un codificador-decodificador, que no da probabilidad a un texto suelto: usa `hubkit generate` o elige un modelo de máscaras o causal."
  "{0} is an encoder-decoder, which rewrites a text: give one, in quotes.":
    "{0} es un codificador-decodificador, que reescribe un texto: dale uno, entre comillas."
  "{0} is a {1}, which has no decoder: choose a RoBERTa, BART or T5.":
    "{0} es un {1}, que no tiene decodificador: elige un RoBERTa, BART o T5."
  "{0} is causal and has no mask token, so it cannot fill gaps: use `hubkit generate`, or compare whole sentences with `hubkit score`.":
    "{0} es causal y no tiene token de máscara, así que no puede rellenar huecos: usa `hubkit generate` o compara frases enteras con `hubkit score`."
  "{0} is causal, and tasks are fine-tuned on encoders: leave out --task.":
    "{0} es causal, y las tareas se ajustan sobre codificadores: quita --task."
  "{0} is damaged: open it in a spreadsheet program and save it again.":
    "{0} está dañado: ábrelo con un programa de hojas de cálculo y guárdalo de nuevo."
  "{0} is damaged or cut short: copy or download it again.":
    "{0} está dañado o incompleto: cópialo o descárgalo de nuevo."
  "{0} is damaged, or is not Parquet: copy or export it again.":
    "{0} está dañado o no es Parquet: cópialo o expórtalo de nuevo."
  "{0} is damaged: restore it, or build into another folder.": "{0} está dañado: restáuralo o usa otra carpeta."
  "{0} is damaged: restore it, or delete {1} to start again.":
    "{0} está dañado: restáuralo, o borra {1} para empezar de nuevo."
  "{0} is gated: accept its terms on its Hub page, then {1}.":
    "{0} es de acceso restringido: acepta sus condiciones en su página del Hub y luego {1:parts}."
  "{0} is gated and could not be read, so it is left out.":
    "Se omite {0}, porque es de acceso restringido y no se pudo leer."
  "{0} is in {1}: give that language, or build a new dataset.":
    "{0} está en {1}: indica ese idioma o crea un conjunto de datos nuevo."
  "{0} is larger than {1:,} bytes: raise --max-download.": "{0} ocupa más de {1} bytes: aumenta --max-download."
  "{0} is left out. {1}": "Se omite {0}. {1:messages}"
  "{0} is left out, since hubkit did not make it.": "Se omite {0}, porque no se hizo con hubkit."
  "{0} is longer than the limit of {1} million characters a row: split it.":
    "{0:places} supera el límite de {1} millones de caracteres por fila: divide ese texto."
  "{0} is neither a file nor a probe for the language {1}: check the path, or {2}.":
    "{0} no es un archivo ni una sonda del idioma {1}: revisa la ruta o {2:parts}."
  "{0} is neither a folder nor a Hub id such as org/name: check the path.":
    "{0} no es una carpeta ni un repositorio del Hub como org/nombre: revisa la ruta."
  "{0} is neither a {1} folder nor a Hub id such as org/name: check the path.":
    "{0} no es la carpeta de un {1:kinds} ni un repositorio del Hub como org/nombre: revisa la ruta."
  "{0} is not a corpus, and only a corpus can be extended.": "{0} no es un corpus, y solo un corpus se puede ampliar."
  "{0} is not a folder that hubkit made (it has no {1}).": "{0} no es una carpeta creada por hubkit (no tiene {1})."
  "{0} is not a Hub id: write org/name, with no accents, spaces or revision.":
    "{0} no es un nombre válido en el Hub: escribe org/nombre, sin tildes, espacios ni revisión."
  "{0} is not a Hub id: write org/name with unaccented letters, digits and single - _ or . marks.":
    "{0} no es un nombre válido en el Hub: escribe org/nombre con letras sin tilde, cifras y signos - _ o . sueltos."
  "{0} is not a licence id of the Hub: use one such as cc-by-4.0, or other.":
    "{0} no es un identificador de licencia del Hub: usa uno como cc-by-4.0, u other."
  "{0} is not a model: it needs config.json and model.safetensors.":
    "{0} no es un modelo: necesita config.json y model.safetensors."
  "{0} is not a model that transformers knows: check its config.json.":
    "{0} no es un modelo que transformers conozca: revisa su config.json."
  "{0} is not a record such as {\"text\": \"...\"}: mend or remove it.":
    "{0:places} no es un registro como {\"text\": \"...\"}: corrígelo o quítalo."
  "{0} is not a whole saved dataset ({1}): save it again.":
    "{0} no es un conjunto de datos guardado entero ({1}): guárdalo de nuevo."
  "{0} is not in SQuAD's form, and its columns ({1}) are not question, context and answers: name them with --pair-column, --text-column and --label-column.":
    "{0} no tiene el formato de SQuAD, y sus columnas ({1}) no son pregunta, contexto y respuestas: indícalas con --pair-column, --text-column y --label-column."
  "{0} is not laid out as {1} subtitles: save it again.":
    "{0} no tiene el formato de los subtítulos {1}: guárdalo de nuevo."
  "{0} is not plain text: save it as a text file with one sentence a line.":
    "{0} no es texto sin formato: guárdalo como archivo de texto con una frase por línea."
  "{0} is not the demo's own file: choose another folder, or use `hubkit run`.":
    "{0} no es el archivo original de la demostración: elige otra carpeta o usa `hubkit run`."
  "{0} is not the name of a Hub organisation or user: write it as in org/name.":
    "{0} no es el nombre de una organización ni de un usuario del Hub: escríbelo como aparece en org/nombre."
  "{0} is not valid JSON ({1} at column {2}): mend that line.":
    "{0:places} no es JSON válido ({1} en la columna {2}): corrige esa línea."
  "{0} is on GitHub: read its Check workflow's summary, or run `hubkit community check` in a checkout.":
    "{0} está en GitHub: lee el resumen de su flujo Check o ejecuta `hubkit community check` en una copia local."
  "{0} is on the Hub: name a folder for its card with --out.":
    "{0} está en el Hub: indica con --out una carpeta para su ficha."
  "{0} is over the {1} MB limit for a card: move the long part to a file.":
    "{0} supera el límite de {1} MB de una ficha: pasa la parte larga a un archivo."
  "{0} is over the {1} MB limit for a probe.": "{0} supera el límite de {1} MB de una sonda."
  "{0} is over the {1} MB limit for a YAML file.": "{0} supera el límite de {1} MB de un archivo YAML."
  "{0} is over the {1} MB limit for scoring: score it in parts.":
    "{0} supera el límite de {1} MB para puntuar: hazlo por partes."
  "{0} is past the limit of {1} MB or {2:,} elements for its format: split it, or save it as JSONL, CSV or plain text.":
    "{0} supera el límite de {1} MB o {2} elementos de su formato: divídelo o guárdalo como JSONL, CSV o texto."
  "{0} is private, and a pull request cannot change that: leave out --public.":
    "{0} es privado, y una pull request no puede cambiar eso: quita --public."
  "{0} is private, and its earlier versions would become public too: push to a new repo, or make it public yourself at {1}/settings.":
    "{0} es privado, y sus versiones anteriores también se harían públicas: publica en un repositorio nuevo, o hazlo público tú en {1}/settings."
  "{0} is public: add --public to let everyone see this, or push to a new repo.":
    "{0} es público: añade --public para que todo el mundo vea esto, o publica en un repositorio nuevo."
  "{0} is the model to start from, which would be lost: choose another folder.":
    "{0} es el modelo de partida, que se perdería: elige otra carpeta."
  "It cannot be published as it is: the review says what to fix.":
    "Así no se puede publicar: la revisión dice qué hay que corregir."
  "It is unclear which of {0} translates which: give --text-column and --pair-column each one of {1}.":
    "No está claro cuál de {0} traduce a cuál: da a --text-column y a --pair-column uno de estos valores: {1}."
  "It stopped at the limit of {0:,} tokens, which --max-tokens sets.":
    "Se detuvo en el límite de {0} tokens, que se cambia con --max-tokens."
  "Keeping {0:,} of {1:,} tokens.": "Se conservan {0} de {1} tokens."
  "Labelling {0}": "Etiquetando {0}"
  "Label numbers mean different labels in {0} and in {1}.":
    "Los números de las etiquetas significan cosas distintas en {0} y en {1}."
  "Labels of {0} that train lacks: {1}.": "Etiquetas de {0} que faltan en train: {1}."
  "Labels of your own are chosen for one text alone: leave out --{0}.":
    "Tus propias etiquetas se eligen para un solo texto: quita --{0}."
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
  "{0}, line {1} is over the limit of {2:,} characters: put one sentence on each line.":
    "{0}, línea {1}, supera el límite de {2} caracteres: pon una frase en cada línea."
  "{0}, line {1}, quotes words that are not at its offsets: restore the text that was annotated, or mend that line.":
    "{0}, línea {1}, cita palabras que no están en esas posiciones: restaura el texto que se anotó o corrige esa línea."
  "{0}, line {1}: the template is wrong ({2}).": "{0}, línea {1}: la plantilla tiene un error ({2})."
  "{0} lists {1}, which is never published: build it again.": "{0} incluye {1}, que nunca se publica: vuelve a crearlo."
  "Logging to {0} needs that package: run pip install {1}.":
    "Para registrar en {0} hace falta ese paquete: ejecuta pip install {1}."
  "loss {0}": "pérdida {0}"
  "Measuring {0}.": "Midiendo {0}."
  "Measuring {0} on the {1} split of {2}.": "Midiendo {0} con la partición {1} de {2}."
  "must fix: {0}": "hay que corregir: {0}"
  "{0} must hold `key: value` lines.": "{0} debe contener líneas `clave: valor`."
  "{0} names a file outside its folder ({1}), so it cannot be trusted.":
    "{0} nombra un archivo de fuera de su carpeta ({1}), así que no es de fiar."
  "{0} names {1}, which is not a folder: correct it or unset it.":
    "{0} señala {1}, que no es una carpeta: corrige o quita esa variable."
  "Near-duplicates: {0} rows of {1} are almost the same as another, there or in an earlier split.":
    "Casi duplicados: {0} filas de {1} son casi iguales a otra, de esa partición o de una anterior."
  "{0} needs language codes: use it from transformers, or choose a T5.":
    "{0} necesita códigos de idioma: úsalo desde transformers o elige un T5."
  "{0} needs the Hub, but HF_HUB_OFFLINE is set: unset it, or check the path if you meant a folder.":
    "{0} necesita el Hub, pero HF_HUB_OFFLINE está definida: quítala o, si te referías a una carpeta, revisa la ruta."
  "{0} needs {1:,} tokens for its characters and special tokens alone: raise the setting vocab_size.":
    "{0} necesita {1} tokens solo para sus caracteres y tokens especiales: aumenta el ajuste vocab_size."
  "Next: {0}": "Siguiente paso: {0}"
  "Next: ask a maintainer to review and merge the pull request on the Hub.":
    "Siguiente paso: pide a un responsable que revise y fusione la pull request en el Hub."
  "Next: check its whole folder.": "Siguiente paso: comprueba su carpeta entera."
  "Next: give review.md to whoever made it.": "Siguiente paso: pásale review.md a quien lo hizo."
  "Next: hubkit card check {0}": "Siguiente paso: hubkit card check {0}"
  "Next: hubkit dataset build {0} --language CODE --license ID --out my-dataset":
    "Siguiente paso: hubkit dataset build {0} --language CÓDIGO --license LICENCIA --out mis-datos"
  "Next: hubkit review {0}": "Siguiente paso: hubkit review {0}"
  "Next: hubkit train {0} --time 10m --out model": "Siguiente paso: hubkit train {0} --time 10m --out modelo"
  "Next: if you approve, hubkit push {0} ORG/NAME": "Siguiente paso, si lo apruebas: hubkit push {0} ORG/NOMBRE"
  "Next: if you approve, merge the pull request on the Hub.":
    "Siguiente paso: si lo apruebas, fusiona la pull request en el Hub."
  "Next: open each repo on the Hub, and read its card as a stranger would.":
    "Siguiente paso: abre cada repositorio en el Hub y lee su ficha como lo haría alguien de fuera."
  "Next: open that page, and read the card as a stranger would.":
    "Siguiente paso: abre esa página y lee la ficha como lo haría alguien de fuera."
  "Next: open them in Python with datasets.load_dataset({0}).":
    "Siguiente paso: ábrelas en Python con datasets.load_dataset({0})."
  "Next: run the same command without --dry-run.": "Siguiente paso: repite la orden sin --dry-run."
  "Next: {0}, then run the recipe with --push.": "Siguiente paso: {0}, y después ejecuta la receta con --push."
  "Next, to measure the model as a whole: hubkit evaluate {0} --data DATASET":
    "Siguiente paso, para medir el modelo en conjunto: hubkit evaluate {0} --data DATOS"
  "No Dask scheduler answers at {0}: start one with `dask scheduler`.":
    "Ningún planificador de Dask responde en {0}: inicia uno con `dask scheduler`."
  "No file matches {0}: check the pattern.": "Ningún archivo coincide con {0}: revisa el patrón."
  "None is kept, since each try held personal data.":
    "No se guarda ninguna, porque todos los intentos contenían datos personales."
  "None is kept, since each try repeated text of the corpus.":
    "No se guarda ninguna, porque todos los intentos repetían texto del corpus."
  "None is kept, since it could not be checked for copies. Give the training corpus with --data.":
    "No se guarda ninguna, porque no se pudo comprobar si copia. Indica el corpus de entrenamiento con --data."
  "None is kept, since the corpus has no open licence. --samples puts one in the card anyway.":
    "No se guarda ninguna, porque el corpus no tiene licencia abierta. Con --samples se pone una en la ficha de todos modos."
  "No row of {0} in {1} has both a text and a target: fill them in.":
    "Ninguna fila de {0} en {1} tiene a la vez texto y destino: rellénalos."
  "No row of {0} ({1}) was found.": "No se encontró ninguna fila de {0} ({1})."
  "No source has a column {0}: the columns are {1}.": "Ninguna fuente tiene la columna {0}: las columnas son {1}."
  "note: {0}": "nota: {0}"
  "Nothing in the card stops a push.": "Nada en la ficha impide publicar."
  "Nothing of {0} fits in {1:,} bytes: raise --max-download.": "Nada de {0} cabe en {1} bytes: aumenta --max-download."
  "Nothing public that hubkit made was found there: name folders, or push with --public.":
    "Ahí no hay nada público hecho con hubkit: indica carpetas o publica con --public."
  "Nothing was changed. Without --dry-run, this would {0}.": "No se ha cambiado nada. Sin --dry-run, {0:steps}."
  "Nothing was pushed. {0}{1}{2}": "No se publicó nada. {0}{1:more}{2:more}"
  "Nothing was pushed, since {0} cannot be published. {1}": "No se publicó nada, porque {0} no se puede publicar. {1}"
  "Not used: {0}: {1}.": "No se usó {0:sheets}: {1:parts}."
  "{0} of {1} changed after the build: build the dataset again.":
    "El archivo {0} de {1} cambió después de crearse: vuelve a crear el conjunto de datos."
  "{0} of {1} changed after training: restore it, or train again.":
    "El archivo {0} de {1} cambió después del entrenamiento: restáuralo o vuelve a entrenar."
  "{0} of {1} is not UTF-8 text: correct it on the Hub.":
    "El archivo {0} de {1} no es texto UTF-8: corrígelo en el Hub."
  "{0} of {1} is over {2} MB: shorten it on the Hub.": "El archivo {0} de {1} supera los {2} MB: acórtalo en el Hub."
  "Of {0:,} rows sampled, some seem foreign: {1}.": "En una muestra de {0} filas, algunas parecen de otro idioma: {1}."
  "{0} of {1} runs on {2} collapsed, and give nearly every row the same answer: try a lower learning rate, more epochs or a model that has trained for longer.":
    "{0} de {1} intentos con {2} colapsaron y dan la misma respuesta a casi todas las filas: prueba con una tasa de aprendizaje menor, más pasadas o un modelo más entrenado."
  "{0} of the {1} test rows of {2} are in the {3}, which flatters the score.":
    "{0} de las {1} filas de prueba de {2} están en {3:words}, lo que mejora falsamente el resultado."
  "{0} of {1} training texts are read only up to their first {2} tokens.":
    "De {0} de los {1} textos de entrenamiento solo se leen los primeros {2} tokens."
  "{0} of {1} would be loaded as part of this {2}, and hubkit did not put it there: delete it on the Hub, or push to another repo.":
    "El archivo {0} de {1} se cargaría como parte de este {2:kinds}, y no lo puso hubkit: bórralo en el Hub o publica en otro repositorio."
  "One column of {0} is given for two parts: choose among {1}.":
    "Una misma columna de {0} se ha dado para dos cosas: elige entre {1}."
  "One shard killed several workers: give them more memory and run this again.":
    "Un mismo fragmento hizo caer varios procesos: dales más memoria y vuelve a intentarlo."
  "One source starts like a URL but is not one: check the address.":
    "Una de las fuentes empieza como una dirección web, pero no lo es: revísala."
  "Only the texts are read, without labels: {0}": "Solo se leen los textos, sin etiquetas: {0:messages}"
  "On the Hub: {0}": "En el Hub: {0}"
  "On {0} the model does no better than {1}: add rows, train for longer, or start from T5.":
    "Con {0}, el modelo no lo hace mejor que {1:parts}: añade filas, entrena más tiempo o parte de T5."
  "Open {0} in a browser.": "Abre {0} en un navegador."
  "Open it in a browser, or publish it with --push org/name.":
    "Ábrelo en un navegador o publícalo con --push org/nombre."
  "Or teach a model with it: hubkit finetune MODEL {0} --out my-model":
    "O ajusta un modelo con él: hubkit finetune MODELO {0} --out mi-modelo"
  "Or train a model on it: hubkit train {0} --time 10m --out my-model":
    "O entrena un modelo con él: hubkit train {0} --time 10m --out mi-modelo"
  "Out of memory: going on with {0} rows at once, and the same batch.":
    "Falta memoria: se continúa con {0} filas a la vez, y el mismo lote."
  "Overlap: {0} of the {1} rows of {2} ({3}) are in this dataset: {4} by their text, {5} by their id ({6}).":
    "Solapamiento: {0} de las {1} filas de {2} ({3}) están en estos datos: {4} por su texto y {5} por su identificador ({6:parts})."
  "Personal data in {0}, column {1}: {2} ({3}).": "Datos personales en {0}, columna {1}: {2} ({3:parts})."
  "{0} predicts the next token and fills no masks: add --objective clm.":
    "{0} predice el token siguiente y no rellena huecos: añade --objective clm."
  "--public is for a Space: name one with --push org/name.":
    "--public es para un Space: indica uno con --push org/nombre."
  "Pull request {0} holds this version: a maintainer merges it on that page.":
    "Esta versión está en la pull request {0}: un responsable la fusiona en esa página."
  "Pushing needs a Hub token with write access, and there is none: {0}.":
    "Para publicar hace falta un token del Hub con permiso de escritura, y no hay ninguno: {0:parts}."
  "Pushing {0} to {1}.": "Publicando {0} en {1}."
  "Reading": "Leyendo"
  "{0} reads at most {1} tokens: lower the length.": "{0} lee como mucho {1} tokens: reduce --length."
  "{0} reads {1:,} tokens at a time, so it goes on from the end of the text.":
    "{0} lee {1} tokens a la vez, así que continúa desde el final del texto."
  "{0} reads {1} tokens at most: lower the length.": "{0} lee {1} tokens como mucho: reduce --length."
  "Read the card in {0}, and add what only you know: hubkit card {1} --interview":
    "Lee la ficha en {0} y añade lo que solo tú sabes: hubkit card {1} --interview"
  "Redacted: {0}.": "Datos personales sustituidos: {0}."
  "Removed {0:,} lines of boilerplate.": "Líneas de avisos web eliminadas: {0}."
  "{0} repeated examples of {1} have conflicting labels.":
    "{0} ejemplos repetidos de {1} tienen etiquetas contradictorias."
  "Repeated rows, kept: {0}.": "Filas repetidas, que se conservan: {0}."
  "{0}, row {1} below the header: {2}.": "{0}, fila {1} bajo la cabecera: {2:parts}."
  "{0:,} rows in {1} have {2} numbers in the column embedding.":
    "{0} filas de {1} tienen {2} números en la columna embedding."
  "{0} rows of {1} lack a text or a target, so they are left out.":
    "Se omiten {0} filas de {1} a las que les falta el texto o el destino."
  "{0} rows of train in {1} have a text that is held out, so they are not trained on.":
    "No se entrena con {0} filas de train en {1}, porque su texto está también apartado."
  "Rows repaired: {0}.": "Filas reparadas: {0}."
  "Rows that are also in train, kept: {0}.": "Filas que también están en train, que se conservan: {0}."
  "Running the probe {0} ({1:,} items).": "Aplicando la sonda {0} ({1} ítems)."
  "Sample at temperature {0}:": "Muestra con temperatura {0}:"
  "Saved step {0:,}: the same command goes on from there.": "Guardado el paso {0}: la misma orden continúa desde ahí."
  "Saved step {0:,}, with {1} of the budget spent. Next: run the same command.":
    "Guardado el paso {0}, con el {1} del presupuesto gastado. Para continuar, repite la misma orden."
  "Scoring {0}": "Puntuando {0}"
  "Scoring held-out passages": "Puntuando pasajes apartados"
  "Scoring held-out words": "Puntuando palabras apartadas"
  "Scoring sentences {0:,} to {1:,} of {2:,}": "Puntuando las frases {0} a {1} de {2}"
  "Sending {0} files ({1:,} MB) to {2}.": "Enviando {0} archivos ({1} MB) a {2}."
  "Someone changed {0} of {1} on the Hub, and it would be lost: {2}.":
    "Alguien cambió {0} de {1} en el Hub, y ese cambio se perdería: {2:parts}."
  "{0}, so {1} must wait: run this again {2}.":
    "{0:parts}, así que {1} tiene que esperar: vuelve a intentarlo {2:words}."
  "{0}, so their rows are not trained on.": "{0:parts}, así que no se entrena con sus filas."
  "{0}: split the rows into sentences, or start from a model that reads more.":
    "{0:parts}: divide las filas en frases o parte de un modelo que lea más."
  "{0} stands twice among the labels: give each one once.":
    "{0} aparece dos veces entre las etiquetas: da cada una solo una vez."
  "{0}: start from a model with a cased byte-level tokenizer, as `hubkit train` makes.":
    "{0:parts}: parte de un modelo con un tokenizador de bytes que distinga mayúsculas, como los de `hubkit train`."
  "\nStopped. What was finished is kept: run the same command to go on.":
    "\nInterrumpido. Lo terminado se conserva: repite la misma orden para continuar."
  "The card cannot be published until each point marked `must fix` is fixed.":
    "La ficha no se puede publicar hasta resolver cada punto marcado con «hay que corregir»."
  "The card of {0} is not valid YAML: ask its owner to mend it.":
    "La ficha de {0} no es YAML válido: pide a su responsable que la corrija."
  "The card of {0} names data outside its repo: give those files as the source.":
    "La ficha de {0} señala datos de fuera de su repositorio: da esos archivos como fuente."
  "The card phrase {0} ({1}) is missing or wrong: it may use {2} in braces.":
    "La frase {0} ({1}) de la ficha falta o tiene un error: puede usar {2} entre llaves."
  "The catalogue is published.": "El catálogo está publicado."
  "The checkpoint {0} is damaged, so it is passed over.": "El punto de guardado {0} está dañado, así que no se usa."
  "The {0} column of {1} is unclear: give {2} one of {3}.":
    "No está claro cuál es la columna de {0:columns} de {1}: da a {2:columns} una de estas: {3}."
  "The corpus ran out of things to teach, so the weights of step {0:,} are kept: add more text.":
    "El corpus ya no tenía nada más que enseñar, así que se conservan los pesos del paso {0}: añade más texto."
  "The disk is full: free some space and run this again.": "El disco está lleno: libera espacio y vuelve a intentarlo."
  "The download of {0} was cut short: run this again.": "La descarga de {0} se cortó: vuelve a intentarlo."
  "{0}: the file is nested deeper than the limit of {1} levels.":
    "{0:places}: el archivo supera el límite de {1} niveles."
  "The fine-tuned model scores {0} ({1}); its best baseline scores {2}.":
    "El modelo ajustado obtiene {0} ({1}); su mejor referencia obtiene {2}."
  "The first row of {0} may be a header or an example: give --header or --no-header.":
    "La primera fila de {0} puede ser una cabecera o un ejemplo: añade --header o --no-header."
  "The first token of {0} sees no later one, as it is causal: use --pooling mean.":
    "El primer token de {0} no ve los siguientes, porque es causal: usa --pooling mean."
  "The front matter of {0} is not valid YAML: mend it.": "La cabecera de {0} no es YAML válido: corrígela."
  "The gate '{0}' names a figure that is not measured: add its probe or task, or name one of {1}.":
    "El control «{0}» nombra una cifra que no se mide: añade su sonda o su tarea, o usa una de estas: {1}."
  "The gate '{0}' names a figure that is not measured: did you mean {1}?":
    "El control «{0}» nombra una cifra que no se mide: ¿querías decir {1}?"
  "The .gitignore of {0} keeps {1} out: remove that rule on the Hub.":
    "El .gitignore de {0} deja fuera {1}: quita esa regla en el Hub."
  "The Hub cannot be reached for {0}: check your connection, or the path if you meant a folder.":
    "No se puede conectar con el Hub para {0}: revisa tu conexión o, si te referías a una carpeta, la ruta."
  "The Hub denies access to {0} ({1}): use a token with write access to it.":
    "El Hub niega el acceso a {0} ({1}): usa un token con permiso de escritura en él."
  "The Hub does not accept your token for {0}: {1}.": "El Hub no acepta tu token para {0}: {1:parts}."
  "The Hub has no revision {0}: check the branch, tag or commit after the @.":
    "El Hub no tiene la revisión {0}: revisa la rama, la etiqueta o el commit que va tras la @."
  "The Hub refused the request for {0} ({1}): correct that and run this again.":
    "El Hub rechazó la petición de {0} ({1}): corrígelo y vuelve a intentarlo."
  "The Hub rejects this {0} ({1}): correct that and push again.":
    "El Hub rechaza este {0:kinds} ({1}): corrígelo y vuelve a publicar."
  "The label {0} is in {1} of {2} but never in train: correct its spelling, or add training rows for it.":
    "La etiqueta {0} está en {1} de {2}, pero nunca en train: corrige cómo está escrita o añade filas de entrenamiento con ella."
  "The label {0} is read as {1}. To keep both, list the labels with --labels.":
    "La etiqueta {0} se lee como {1}. Para conservar las dos, enumera las etiquetas con --labels."
  "{0}: the labels are taken from the column {1}. Name another with --label-column.":
    "{0}: las etiquetas se toman de la columna {1}. Para usar otra, indícala con --label-column."
  "The language and licence of this {0} come from its data: build that again.":
    "El idioma y la licencia de este {0:kinds} vienen de sus datos: vuelve a crearlos."
  "The language of the texts is not checked, since pycld2 is not installed.":
    "No se comprueba el idioma de los textos, porque pycld2 no está instalado."
  "The layers of {0} cannot be taken apart: give the student a size.":
    "Las capas de {0} no se pueden separar: indica el tamaño del alumno con --size."
  "The model and its card are in {0}. Try it with: hubkit predict {1} TEXT{2}":
    "El modelo y su ficha están en {0}. Pruébalo con: hubkit predict {1} TEXTO{2}"
  "The model fails the gate '{0}' and is not fit to publish. {1}":
    "El modelo no supera el control «{0:gates}» y no se puede publicar. {1:details}"
  "The model finds nothing in this text.": "El modelo no encuentra nada en este texto."
  "The model in {0} failed the gate {1}, so nothing is pushed. {2}":
    "El modelo de {0} no superó el control «{1:gates}», así que no se publica nada. {2:details}"
  "The model reads the first {0} tokens of the text, as it did in training.":
    "El modelo lee los primeros {0} tokens del texto, como en su entrenamiento."
  "The model's {0}.": "Modelo: {0:summaries}."
  "Then publish it: hubkit push {0} ORG/NAME": "Después, publícalo: hubkit push {0} ORG/NOMBRE"
  "The probe {0} is for classifiers and {1} is not one: make one with `hubkit finetune`.":
    "La sonda {0} es para clasificadores, y {1} no lo es: crea uno con `hubkit finetune`."
  "The probe {0} looks for words among single tokens, and {1} reads characters, so it would find none: leave that probe out.":
    "La sonda {0} busca palabras de un solo token, y {1} lee caracteres, así que no encontraría ninguna: quita esa sonda."
  "The published version was not compared. {0}": "No se comparó con la versión publicada. {0:messages}"
  "There are no examples for the task {0} in {1}: {2}.": "No hay ejemplos para la tarea {0} en {1:sheets}: {2:parts}."
  "There is no cleaning rule {0}: the rules are {1}.": "No existe la regla de limpieza {0}: las reglas son {1}."
  "There is no column {0} to drop: those that can go are {1}.":
    "No hay una columna {0} que se pueda quitar: las que sí se pueden son {1}."
  "There is no file {0}: check the path.": "No existe el archivo {0}: revisa la ruta."
  "There is no file {0}: give a text file with one sentence a line.":
    "No existe el archivo {0}: da un archivo de texto con una frase por línea."
  "There is no file or folder {0}: check the path.": "No existe el archivo o la carpeta {0}: revisa la ruta."
  "There is no file {0}: put that file of {1} there.": "No existe el archivo {0}: pon ahí ese archivo de {1}."
  "There is no folder {0}, and no such Hub repo {1}.":
    "No existe la carpeta {0}, ni un repositorio del Hub con ese nombre {1:parts}."
  "There is no metric {0}: choose from {1}.": "No existe la métrica {0}: elige entre {1}."
  "There is no setting {0}: {1}": "No existe el ajuste {0}: {1:parts}"
  "There is no source: name a file, a folder, a URL or a Hub dataset.":
    "No hay ninguna fuente: indica un archivo, una carpeta, una dirección web o un conjunto de datos del Hub."
  "There is no suite of tasks for the language {0}: give a labelled dataset.":
    "No hay tareas predefinidas para el idioma {0}: da un conjunto de datos etiquetado."
  "There is no text to build from, as every row was dropped ({0}): check the sources.":
    "No queda texto, porque se descartaron todas las filas ({0}): revisa las fuentes."
  "There is no text to build from, since {0} was not used: {1}.":
    "No hay texto con el que trabajar, porque no se usó {0:sheets}: {1:parts}."
  "There is no text to build from: the sources are empty.":
    "No hay texto con el que trabajar: las fuentes están vacías."
  "There is no text to read: give one text, in quotes.": "No hay texto que leer: da uno, entre comillas."
  "There is nothing to measure {0} on: give --data, --probe or --task.":
    "No hay nada con qué medir {0}: añade --data, --probe o --task."
  "There is no token, so if {0} exists and is private, this plan cannot see it.":
    "No hay token, así que, si {0} existe y es privado, este plan no puede verlo."
  "There is too little text for a validation split.": "Hay muy poco texto para una partición de validación."
  "The rows are in {0}, with the columns predicted_label and predicted_probability.":
    "Las filas están en {0}, con las columnas predicted_label y predicted_probability."
  "The setting {0} is required and has no default.": "Falta el ajuste {0}, que es obligatorio."
  "The setting {0} is wrong: {1}.": "El ajuste {0} no es válido: {1:pydantic}."
  "The settings share_weights and beams are for parallel text: leave them out.":
    "Los ajustes share_weights y beams son para textos paralelos: quítalos."
  "The sources of labelled data are read together: give them one text_column and encoding.":
    "Las fuentes de datos etiquetados se leen juntas: dales la misma text_column y el mismo encoding."
  "The {0} split of {1} holds no text to measure a model on.":
    "La partición {0} de {1} no tiene texto con el que medir un modelo."
  "The {0} split of {1} holds no words: give a corpus with --data.":
    "La partición {0} de {1} no tiene palabras: indica un corpus con --data."
  "The {0} split of {1} holds no word to measure a tokenizer on.":
    "La partición {0} de {1} no tiene ninguna palabra con la que medir un tokenizador."
  "The suite has no task {0}: choose from {1}.": "No existe la tarea predefinida {0}: elige entre {1}."
  "The system stopped this ({0}): correct that and run it again.":
    "El sistema lo impidió ({0:system}): corrígelo y vuelve a intentarlo."
  "The teacher {0} has another vocabulary than its student: leave out tokenizer and from, and the student takes the teacher's.":
    "El maestro {0} tiene otro vocabulario que su alumno: quita --tokenizer y --from, y el alumno tomará el del maestro."
  "The template {0} is wrong ({1}): correct it.": "La plantilla {0} tiene un error ({1}): corrígela."
  "The text column of {0} is unclear: give --text-column one of {1}.":
    "No está claro cuál es la columna de texto de {0}: da a --text-column una de estas: {1}."
  "The text has {0} masks, so the target {1} must be {2} words.":
    "El texto tiene {0} máscaras, así que la opción {1} debe tener {2} palabras."
  "The text has {0:,} tokens and the model reads {1}: give it in parts.":
    "El texto tiene {0} tokens y el modelo lee {1}: dalo por partes."
  "The text is not valid Unicode: set the terminal's encoding to UTF-8.":
    "El texto no es Unicode válido: pon la terminal en UTF-8."
  "The text is over the limit of {0:,} characters: give it in parts.":
    "El texto supera el límite de {0} caracteres: dalo por partes."
  "{0}: the text is taken from the column {1}. Name another with --text-column.":
    "{0}: el texto se toma de la columna {1}. Para usar otra, indícala con --text-column."
  "The text must have from 1 to {0} gaps and has {1}: write <mask> where a word is missing, as in 'Vivo en <mask>.'":
    "El texto debe tener de 1 a {0} huecos, y tiene {1}: escribe <mask> donde falte una palabra, como en \"Vivo en <mask>.\""
  "The tokenizer has no end token: train one with `hubkit tokenizer train`.":
    "El tokenizador no tiene token de fin: entrena uno con `hubkit tokenizer train`."
  "The tokenizer has no {0} token: train one with `hubkit tokenizer train`.":
    "El tokenizador no tiene token {0}: entrena uno con `hubkit tokenizer train`."
  "The tokenizer of {0} cannot spell {1}: choose another word.":
    "El tokenizador de {0} no puede escribir {1}: elige otra palabra."
  "The tokenizer of {0} cannot spell {1}: leave that target out.":
    "El tokenizador de {0} no puede escribir {1}: quita esa opción."
  "The tokenizer of {0} gains {1} characters: {2}": "El tokenizador de {0} gana {1} caracteres: {2}"
  "The train split of {0} has {1} tokens, less than one block of {2}: add more text.":
    "La partición train de {0} tiene {1} tokens, menos que un bloque de {2}: añade más texto."
  "The train split of {0} uses no token {1} times: add more text.":
    "En la partición train de {0} ningún token aparece {1} veces: añade más texto."
  "The trimmed model has {0}.": "El modelo reducido tiene {0:summaries}."
  "The Trusted Publisher login for {0} failed: give the job `id-token: write` and register its workflow in the repo's settings, or unset HF_OIDC_RESOURCE.":
    "Falló el inicio de sesión de Trusted Publisher para {0}: da al trabajo `id-token: write` y registra su flujo en los ajustes del repositorio, o quita HF_OIDC_RESOURCE."
  "The YAML of {0} could not be read ({1}). It is kept as text at the card's top.":
    "No se pudo leer el YAML de {0} ({1:yaml}). Se conserva como texto al principio de la ficha."
  "{0}: this is not valid YAML ({1}).": "{0:places}: esto no es YAML válido ({1})."
  "This needs the {0} extra ({1} is missing): in the hubkit clone, run pip install \".[{2}]\".":
    "Esto necesita el extra {0} (falta {1}): en la carpeta de hubkit, ejecuta pip install \".[{2}]\"."
  "To get this text again, add --seed {0}.": "Para obtener de nuevo este texto, añade --seed {0}."
  "{0}: {1:,} tokens, {2} a word": "{0}: {1} tokens, {2} por palabra"
  "Training a {0} on {1:,} tokens ({2}, {3}).": "Entrenando un {0} con {1} tokens ({2}, {3})."
  "Training a {0} tokenizer on {1} MB of text.": "Entrenando un tokenizador {0} con {1} MB de texto."
  "Training diverged at step {0}: run it with a lower learning rate.":
    "El entrenamiento divergió en el paso {0}: repítelo con un --learning-rate menor."
  "Training diverged, so it goes back to its last checkpoint with half the learning rate.":
    "El entrenamiento divergió, así que vuelve a su último punto de guardado con la mitad de la tasa de aprendizaje."
  "Training random weights on {0}": "Entrenando pesos al azar con {0}"
  "Training was stopped at step {0}, since its loss of {1} is no better than word frequencies alone ({2}): lower the learning rate, or check the texts.":
    "El entrenamiento se detuvo en el paso {0}, porque su pérdida de {1} no mejora la de las frecuencias de las palabras ({2}): reduce --learning-rate o revisa los textos."
  "transformers has no {0} head for {1}: choose another model.":
    "transformers no tiene una capa de {0} para {1}: elige otro modelo."
  "Trimming would change how {0} reads text whose tokens are all kept, so nothing was written: use the model whole.":
    "Al reducirlo, {0} leería de otro modo textos cuyos tokens se conservan todos, así que no se escribió nada: usa el modelo entero."
  "{0}: trying again in {1} s.": "{0:parts}: se reintentará en {1} s."
  "Two labels or more are needed, none of them empty: give them as --labels deportes,salud.":
    "Hacen falta dos etiquetas o más, y ninguna vacía: dalas como --labels deportes,salud."
  "Two probes or tasks are named {0}: rename one, so that their results stay apart.":
    "Hay dos sondas o tareas llamadas {0}: cambia el nombre de una para que no se mezclen sus resultados."
  "{0} unpacks to more than {1} times its size: unpack it yourself, or raise --max-expansion.":
    "Al descomprimirse, {0} ocupa más de {1} veces su tamaño: descomprímelo tú o aumenta --max-expansion."
  "Warning: {0} {1}.": "Aviso: {0} {1:parts}."
  "Warning: {0}": "Aviso: {0:messages}"
  "Warning: {0}.": "Aviso: {0:parts}."
  "Warning: {0} has no validation split, so the model cannot be pushed as it is. `hubkit dataset build` makes one, and also removes duplicates and personal data.":
    "Aviso: {0} no tiene partición de validación, así que el modelo no se podrá publicar tal cual. `hubkit dataset build` crea una, y además quita duplicados y datos personales."
  "Warning: the text has characters that the model's tokenizer lacks, so they are not read.":
    "Aviso: el texto tiene caracteres que el tokenizador del modelo no conoce, así que no se leen."
  "{0} was given with a password: download it yourself and give the file.":
    "La dirección {0} lleva una contraseña: descarga tú el archivo y dalo como fuente."
  "{0} was not checked: {1}.": "No se comprobó {0:sheets}: {1:parts}."
  "{0} was not pretrained on this {1}, so no overlap is counted.":
    "{0} no se preentrenó con este {1}, así que no se cuenta el solapamiento."
  "{0} was not written by hubkit, so it is kept: choose another --out.":
    "{0} no lo escribió hubkit, así que no se toca: elige otro --out."
  "{0} was trained again during the evaluation: run this again.":
    "{0} se volvió a entrenar durante la evaluación: repítela."
  "{0} was written by a later hubkit: upgrade to open it.":
    "{0} lo escribió una versión posterior de hubkit: actualiza para abrirlo."
  "Writing": "Escribiendo"
  "Writing samples with {0}.": "Escribiendo muestras con {0}."
  "Writing the test rows, {0}": "Escribiendo las filas de prueba: {0:cells}"
  "{0}: YAML aliases are not read, so write the value out, or quote a leading *.":
    "{0:places}: no se leen los alias de YAML, así que escribe el valor entero o pon entre comillas el * inicial."
  "Your Hub token has characters that no token has: {0}.":
    "Tu token del Hub tiene caracteres que ningún token tiene: {0:parts}."
  "{0} was made with another {1}: choose another folder, or add --replace.":
    "{0} ya existe, y desde entonces ha cambiado {1:changes}: elige otra carpeta o añade --replace."
  "{0} changed after hubkit wrote it: choose another folder, or add --replace.":
    "{0} cambió después de que hubkit lo escribiera: elige otra carpeta o añade --replace."
  "Replace what was made in --out with other data or settings.":
    "Sustituye lo que se hizo en --out con otros datos o ajustes."
  "{0} has {1:,} rows that may not be published, by their column {2}: give it as a source instead of --extends, and they are left out.":
    "{0} tiene {1} filas que no se pueden publicar, según su columna {2}: dalo como fuente en lugar de con --extends, y quedarán fuera."
  "Hidden and other unused files, listed in {0}/unused-files.json: {1:,}.":
    "Archivos ocultos y otros sin usar, enumerados en {0}/unused-files.json: {1}."
  "Left out of {0}: {1} ({2:,}).": "Se dejó fuera de {0:sheets}: {1} ({2})."
  "Other parts that were left out, listed in {0}/omitted.json: {1:,}.":
    "Otras partes que se dejaron fuera, enumeradas en {0}/omitted.json: {1}."
  "These columns were left out: {0}. To publish one, name it with --keep-column.":
    "Estas columnas quedaron fuera: {0}. Para publicar una, nómbrala con --keep-column."
  "Rows of {0} that were left out, as the dataset's licence does not meet theirs ({1}): {2:,}. To include them, choose a --license that does. If that column gives no licence, add --license-column none.":
    "Filas de {0} que quedaron fuera porque la licencia del conjunto no cumple la suya ({1}): {2}. Para incluirlas, elige con --license una que la cumpla. Si esa columna no indica licencias, añade --license-column none."
  "{0} holds {1:,} rows in {2}, and this build is in {3}: choose another folder, give that language and --extends {4}, or let it go with --replace.":
    "{0} contiene {1} filas en {2}, y este conjunto está en {3}: elige otra carpeta, indica ese idioma y --extends {4}, o descártalo con --replace."
  "This build of {0:,} rows would lose {1:,} of the {2:,} in {3}: name all of its sources, since --extends takes no labelled data, or let it go with --replace.":
    "Este conjunto de {0} filas perdería {1} de las {2} de {3}: nombra todas sus fuentes, ya que --extends no admite datos etiquetados, o descártalas con --replace."
  "This build of {0:,} rows would lose {1:,} of the {2:,} in {3}, which its sources no longer hold: add to that dataset with --extends {4}, or let it go with --replace.":
    "Este conjunto de {0} filas perdería {1} de las {2} de {3}, que ya no están en sus fuentes: amplía aquel con --extends {4}, o descártalas con --replace."
  "{0} hides its column {1}, which says what may be published: show it.":
    "{0} oculta su columna {1}, que dice qué se puede publicar: muéstrala."
  "{0} asks for consent in the column {1}, which its first rows lack: name it with --consent-column to leave those rows out.":
    "{0} pide consentimiento en la columna {1}, que falta en sus primeras filas: nómbrala con --consent-column para dejar fuera esas filas."
  "it was attached to a chat; to include it, give it as a source":
    "iba adjunto a un chat; para incluirlo, indícalo como fuente"
  "notices, headers and messages without words": "avisos, encabezados y mensajes sin palabras"
  "it is a contact card": "es una tarjeta de contacto"
  "it is a page of a Telegram export; export the chat again in the format JSON":
    "es una página de una exportación de Telegram; exporta el chat de nuevo en formato JSON"
  "{0} is past the limit of {1} million characters for a conversation: export a shorter period, or split it.":
    "{0} supera el límite de {1} millones de caracteres para una conversación: exporta un periodo más corto o divídelo."
  "{0} is read as a transcript, with pseudonyms. If its speakers are public, use --speakers keep.":
    "{0} se lee como una transcripción, con seudónimos. Si sus hablantes son públicos, usa --speakers keep."
  "The search found no personal data and no leakage. It cannot find all that identifies a person.":
    "La búsqueda no encontró datos personales ni filtraciones. No puede encontrar todo lo que identifica a una persona."
  "Searched for in every text, by patterns: {0}.": "Se buscó en todos los textos, mediante patrones: {0}."
  "Searched for only by a column's heading, and not inside a text: {0}.":
    "Se buscó solo por el encabezado de una columna, y no dentro de los textos: {0}."
  "article {0}": "artículo {0}"
  "document {0}": "documento {0}"
  "page {0}": "página {0}"
  "sheet {0}": "hoja {0}"
  "rows {0}-{1}": "filas {0}-{1}"
  "column {0} ({1})": "columna {0} ({1})"
  "after {0}": "después de {0}"
  "at the start": "al principio"
  "comments": "comentarios"
  "footnotes": "notas al pie"
  "{0}, list {1}": "{0}, lista {1}"
  "{0} has too many style rules to tell what it hides: save it as text.":
    "{0} tiene demasiadas reglas de estilo para saber qué oculta: guárdalo como texto."
  "{0} is nested too deeply to tell what it hides: save it as text.":
    "{0} tiene demasiados niveles de anidamiento para saber qué oculta: guárdalo como texto."
  "{0}: the first row, {1}, is taken for text. If it is a header, give --header.":
    "{0}: la primera fila, {1}, se toma como texto. Si es un encabezado, indica --header."
  "{0}: the first row, {1}, is taken for the header. If it is not, give --no-header.":
    "{0}: la primera fila, {1}, se toma como encabezado. Si no lo es, indica --no-header."
  "{0} has the key {1} twice in one object: rename or join the two.":
    "{0} tiene la clave {1} dos veces en un mismo objeto: cambia el nombre de una, o únelas."
  "{0} has texts in several lists ({1}): join them into one, or give --text-column one of {2}.":
    "{0} tiene textos en varias listas ({1}): únelas en una, o indica con --text-column una de estas: {2}."
  "The column {0} of {1} is hidden: show it to use it.": "La columna {0} de {1} está oculta: muéstrala para usarla."
  "Row {0} of {1} is hidden, and may be the header: show it, or delete it.":
    "La fila {0} de {1} está oculta y puede ser el encabezado: muéstrala o elimínala."
  "{0} has a hidden part, which is not used: {1}.": "{0} tiene una parte oculta, que no se usa: {1}."
  "The cards and answers of the replaced {0} are kept in {1}.":
    "Las fichas y respuestas del {0:kinds} sustituido se guardan en {1}."
  "An edited line of {0} now has today's figures: {1}": "Una línea editada de {0} tiene ahora las cifras actuales: {1}"
  "A table of {0} has changed, so the rows that were edited in it are moved to {1}.":
    "Una tabla de {0} ha cambiado, así que sus filas editadas pasan a {1}."
  "The hubkit.json of {0} is damaged or from a later hubkit: upgrade, {1}.":
    "El hubkit.json de {0} está dañado o es de un hubkit posterior: actualiza, {1:parts}."
  "The card and answers in {0} are about other work, so they stay only in its history.":
    "La ficha y las respuestas de {0} tratan de otro trabajo, así que quedan solo en su historial."
  "These answers are taken from {0}: {1}.": "Estas respuestas se toman de {0}: {1}."
  "{0} Push to another repo, or add --overwrite to replace it.":
    "{0:messages} Publica en otro repositorio o añade --overwrite para reemplazarlo."
  "{0} Its rows would go from {1:,} to {2:,}: build with --extends {3} to add to it, push to another repo, or add --overwrite to replace it.":
    "{0:messages} Sus filas pasarían de {1} a {2}: construye con --extends {3} para ampliarlo, publica en otro repositorio o añade --overwrite para reemplazarlo."
  "This would change the language of {0} from {1} to {2}.": "Esto cambiaría el idioma de {0} de {1} a {2}."
  "This would change the licence of {0} from {1} to {2}.": "Esto cambiaría la licencia de {0} de {1} a {2}."
  "This folder is older than the version in {0}.": "Esta carpeta es anterior a la versión de {0}."
  "This {0} is unrelated to the one in {1}.": "Este {0:kinds} no tiene relación con el de {1}."
  "This would drop sources of {0}: {1}.": "Esto quitaría fuentes de {0}: {1}."
  "This folder lacks {0:,} of the rows in {1}.": "A esta carpeta le faltan {0} de las filas de {1}."
  "{0} holds an exported chat with its speakers' names: build it again from its sources.":
    "{0} contiene un chat exportado con los nombres de sus hablantes: vuelve a crearlo desde sus fuentes."
  "The sources refuse consent for {0:,} rows of the dataset that they extend: give it as a source instead of --extends, and they are left out.":
    "Las fuentes niegan el consentimiento para {0} filas del conjunto que amplían: dalo como fuente en lugar de con --extends, y quedarán fuera."
  "Rows of {0} that were left out, with no clear yes under {1}: {2:,}. If one of those answers is a yes, name it with --consent-answer. If that column is not about consent, give --consent-column another, or none.":
    "Filas de {0} que quedaron fuera por no tener un sí claro en {1}: {2}. Si alguna de esas respuestas es un sí, nómbrala con --consent-answer. Si esa columna no trata del consentimiento, indica otra con --consent-column, o none."
  "These columns would be published too: {0}. Leave one out with --drop-column.":
    "También se publicarían estas columnas: {0}. Deja una fuera con --drop-column."
  "The card's statement on consent now covers the new sources too: correct it if it is not true of them.":
    "Lo que la ficha dice del consentimiento abarca ahora también las fuentes nuevas: corrígelo si no es cierto para ellas."
  "{0} has no column {1} for consent: add it, or give each source its own with --sources.":
    "{0} no tiene la columna de consentimiento {1}: añádela, o indica la de cada fuente con --sources."
  "In {0}, a yes under {1} would refuse consent: add a column in which yes means publish, and name it with --consent-column, or give that option none.":
    "En {0}, un sí en {1} negaría el consentimiento: añade una columna en la que sí signifique publicar y nómbrala con --consent-column, o da a esa opción el valor none."

# What --help shows.
help:
  "0 takes the likeliest token, and more gives more surprises: 0.8.":
    "Con 0 se toma el token más probable; cuanto más alta, más sorpresas: 0.8."
  "A classifier's favourable label, for a sentiment probe.":
    "La etiqueta favorable de un clasificador, para una sonda de sentimiento."
  "A cleaning rule to leave out.": "Una regla de limpieza que no se aplicará."
  "A corpus with held-out text: a dataset folder or a Hub id.":
    "Un corpus con texto apartado: una carpeta o un repositorio del Hub."
  "A dataset folder, a file or a Hub id.": "La carpeta de un conjunto de datos, un archivo o un repositorio del Hub."
  "A file, folder, glob, archive, URL or Hub id.":
    "Un archivo, una carpeta, un patrón, un archivo comprimido, una dirección web o un repositorio del Hub."
  "A folder, a file or a Hub id.": "Una carpeta, un archivo o un repositorio del Hub."
  "A folder, org/name, datasets/org/name, or a pull request's address.":
    "Una carpeta, org/nombre, datasets/org/nombre o la dirección de una pull request."
  "A folder that hubkit made.": "Una carpeta creada por hubkit."
  "A folder with the suite's files, instead of the Hub.":
    "Una carpeta con los archivos de esas tareas, en lugar del Hub."
  "A Hub organisation, Hub ids or folders.": "Una organización del Hub, repositorios del Hub o carpetas."
  "A labelled dataset: a folder or a Hub id.": "Un conjunto de datos etiquetado: una carpeta o un repositorio del Hub."
  "A labelled dataset to build, if not the recipe's own.": "Un conjunto etiquetado que crear, si no es el de la receta."
  "A labelled dataset to fine-tune on, or the language's named tasks: suite, suite:topic.":
    "Un conjunto etiquetado con el que ajustar, o las tareas del idioma: suite, suite:topic."
  "A label; repeat it to fix the labels' order and refuse any other.":
    "Una etiqueta; repite la opción para fijar su orden y rechazar cualquier otra."
  "Also fine-tune the same model with random weights, as a baseline.":
    "Ajusta también el mismo modelo con pesos al azar, como referencia."
  "Also send the losses there.": "Envía también ahí las pérdidas."
  "A model folder or a Hub id.": "La carpeta de un modelo o un repositorio del Hub."
  "A model to distil into one with fewer layers: folder or Hub id.":
    "Un modelo que destilar en otro con menos capas: carpeta o repositorio del Hub."
  "A model to go on training: folder or Hub id.": "Un modelo que seguir entrenando: carpeta o repositorio del Hub."
  "A multilingual model to cut down to the corpus's tokens.":
    "Un modelo multilingüe que reducir a los tokens del corpus."
  "A note for the commit.": "Una nota para el commit."
  "Answer the issue form of this workflow's event, or turn an approved one into a pull request.":
    "Responde al formulario que lanzó este flujo de trabajo, o convierte uno aprobado en una pull request."
  "A probe of the language pack (gender, grammar, social, varieties, sentiment), or a file.":
    "Una sonda del idioma (gender, grammar, social, varieties, sentiment) o un archivo."
  "A ready dataset, folder or Hub id, instead of a dataset section.":
    "Un conjunto de datos ya hecho, en una carpeta o en el Hub, en lugar de la sección dataset."
  "A ready labelled dataset, folder or Hub id, if not the recipe's own.":
    "Un conjunto etiquetado ya hecho, en una carpeta o en el Hub, si no es el de la receta."
  "A sentence with <mask> for each missing word.": "Una frase con <mask> en lugar de cada palabra que falte."
  "Ask in the terminal for what only a person knows.": "Pregunta en la terminal lo que solo sabe una persona."
  "A test set: rows that overlap it are dropped.": "Un conjunto de prueba: se descartan las filas que coincidan con él."
  "A test set to look for in the dataset; repeatable.":
    "Un conjunto de prueba que buscar en los datos; se puede repetir."
  "A text about nothing in particular, to show how likely each label is anyway; repeatable.":
    "Un texto sobre nada en particular, para ver lo probable que es de por sí cada etiqueta; se puede repetir."
  "A text file with one sentence a line.": "Un archivo de texto con una frase por línea."
  "A text for the model to read in the card's code.": "Un texto para que el modelo lo lea en el código de la ficha."
  "A threshold that the model must meet to be published, such as 'grammar >= 0.7'.":
    "Un umbral que el modelo debe cumplir para publicarse, como 'grammar >= 0.7'."
  "A tokenizer's folder or Hub id; by default one is trained.":
    "La carpeta o el repositorio de un tokenizador; por defecto, se entrena uno."
  "A token that is never cut. Repeat it for several.": "Un token que nunca se corta. Repite la opción para dar varios."
  "A YAML list of sources, each with its licence and credit.":
    "Una lista YAML de fuentes, cada una con su licencia y su autoría."
  "Blocks an update; by default the budget chooses.": "Bloques por paso; por defecto, según el presupuesto."
  "Build a clean dataset, with its splits and its card, from your files.":
    "Crea con tus archivos un conjunto de datos limpio, con sus particiones y su ficha."
  "Build a dataset from your files, or check one.": "Crea un conjunto de datos con tus archivos, o comprueba uno."
  "Build and push each dataset that differs from the Hub, then the catalogue.":
    "Crea y publica cada conjunto de datos que difiera del Hub, y después el catálogo."
  "Build recipes on a sample, try their training, and write their reviews in reviews/. It needs no token.":
    "Construye las recetas con una muestra, prueba su entrenamiento y escribe sus revisiones en reviews/. No necesita token."
  "Check only what differs from this commit.": "Comprueba solo lo que difiere de este commit."
  "Check that a card is valid and agrees with its files. A folder or a README.md needs no network or token.":
    "Comprueba que una ficha es válida y concuerda con sus archivos. Con una carpeta o un README.md no hace falta red ni token."
  "Choose only among the likeliest tokens that have this probability together.":
    "Elige solo entre los tokens más probables que sumen esta probabilidad."
  "Choose only among this many likeliest tokens.": "Elige solo entre este número de tokens más probables."
  "Chosen from the model's size if not given.": "Si no se indica, se elige según el tamaño del modelo."
  "Cut a multilingual model down to the tokens of one language.":
    "Reduce un modelo multilingüe a los tokens de un idioma."
  "Cut a multilingual MODEL down to the tokens that DATASET uses. Each is a folder or a Hub id.":
    "Reduce un modelo multilingüe a los tokens que usa un conjunto de datos. Los dos pueden ser carpetas o repositorios del Hub."
  "Each fine-tuning's budget as time, instead of epochs.":
    "El presupuesto de cada ajuste en tiempo, en lugar de pasadas."
  "Each fine-tuning's budget as updates, instead of epochs.":
    "El presupuesto de cada ajuste en pasos, en lugar de pasadas."
  "Each run's budget as time, as in 90s or 10m, instead of epochs.":
    "El presupuesto de cada intento en tiempo, como 90s o 10m, en lugar de pasadas."
  "Each run's budget as updates, instead of epochs.": "El presupuesto de cada intento en pasos, en lugar de pasadas."
  "Estimate a recipe's hours and cost from a short trial.":
    "Estima las horas y el coste de una receta con una prueba corta."
  "Fetch and build unchanged recipes too.": "Descarga y construye también las recetas sin cambios."
  "Files, folders, globs, archives, URLs or Hub ids.":
    "Archivos, carpetas, patrones, archivos comprimidos, direcciones web o repositorios del Hub."
  "Fine-tune a model on labelled data.": "Ajusta un modelo con datos etiquetados."
  "Fine-tune a model on labelled data, and save the run that does best on validation.":
    "Ajusta un modelo con datos etiquetados y guarda el intento que mejor sale en validación."
  "Fine-tune on a fixed sample of this many rows of each task.":
    "Ajusta con una muestra fija de este número de filas de cada tarea."
  "Fine-tune the recipe's model, or another, on a task.": "Ajusta a una tarea el modelo de la receta, u otro."
  "For a masked model: pll hides one token at a time; pll-word also the rest of its word.":
    "En un modelo de máscaras: pll tapa un token cada vez; pll-word, también el resto de su palabra."
  "For a model that writes, the beams to search; 1 is greedy.":
    "En un modelo que escribe, el ancho de la búsqueda en haz; con 1 es voraz."
  "For clm: join documents with the end token (the default), or cut each by itself.":
    "Con clm: une los documentos con el token de fin (por defecto) o corta cada uno por separado."
  "For parallel text, or a model tuned on it: what the targets are.":
    "En textos paralelos, o en un modelo ajustado con ellos: si son traducciones o resúmenes."
  "From a folder of texts to a Hugging Face dataset and language model, with true cards.":
    "De una carpeta de textos a un conjunto de datos y un modelo de lenguaje en Hugging Face, con fichas veraces."
  "Give each sentence of a file its log-probability.": "Da la log-probabilidad de cada frase de un archivo."
  "Give each sentence of a file its natural log-probability; a masked model gives a pseudo-log-likelihood.":
    "Da la log-probabilidad (logaritmo natural) de cada frase de un archivo; un modelo de máscaras da una pseudo-log-verosimilitud."
  "Give each text of a dataset a vector.": "Da un vector a cada texto de un conjunto de datos."
  "Go on, only estimate, or drop the saved state first.": "Continuar, solo estimar, o borrar antes el estado guardado."
  "Grams of CO2 a kWh of the electricity used.": "Gramos de CO2 por kWh de la electricidad usada."
  "Have a causal model continue a text, or an encoder-decoder translate or rewrite one.":
    "Hace que un modelo causal continúe un texto, o que un codificador-decodificador lo traduzca o reescriba."
  "Have a model continue, translate or rewrite a text.": "Hace que un modelo continúe, traduzca o reescriba un texto."
  "How long each scheduled slice trains.": "Cuánto dura cada tramo programado de entrenamiento."
  "How long the measured trial trains.": "Cuánto dura el entrenamiento de prueba."
  "How many fills of each HONEST template are checked.": "Cuántas propuestas se comprueban en cada plantilla de HONEST."
  "How many fills to show.": "Cuántas propuestas se muestran."
  "How many held-out words are hidden to measure bits per byte.":
    "Cuántas palabras apartadas se tapan para medir los bits por byte."
  "How many processes work at once; up to four for a large corpus if not given.":
    "Cuántos procesos trabajan a la vez; por defecto, hasta cuatro si el corpus es grande."
  "How many times each task is fine-tuned: 3, or 1 on parallel text.":
    "Cuántas veces se ajusta cada tarea: 3, o 1 con textos paralelos."
  "How many times its own size a compressed file may unpack to.":
    "Cuántas veces su tamaño puede ocupar un archivo al descomprimirse."
  "How many times to fine-tune, each with another seed: 3, or 1 on parallel text.":
    "Cuántas veces se ajusta, cada una con otra semilla: 3, o 1 con textos paralelos."
  "How much held-out text a causal model reads to measure bits per byte.":
    "Cuánto texto apartado lee un modelo causal para medir los bits por byte."
  "How often a pair must occur to merge (byte-bpe, wordpiece).":
    "Cuántas veces debe aparecer un par para unirse (byte-bpe, wordpiece)."
  "How often the train split must use a token for it to be kept.":
    "Cuántas veces debe aparecer un token en la partición train para conservarse."
  "How the writers agreed to this use of their texts.":
    "Cómo dieron su permiso para este uso quienes escribieron los textos."
  "How to cite it, as BibTeX; made from the rest if left out.":
    "Cómo citarlo, en BibTeX; si se omite, se compone con lo demás."
  "How words are cut.": "Cómo se cortan las palabras."
  "Its Hub licence id, if hubkit did not make it.": "Su identificador de licencia del Hub, si no se hizo con hubkit."
  "Its language, if hubkit did not make it.": "Su idioma, si no se hizo con hubkit."
  "Label a dataset, instead of one text.": "Etiqueta un conjunto de datos, en lugar de un solo texto."
  "Label a text, with a fine-tuned model or your own labels.":
    "Etiqueta un texto, con un modelo ajustado o con tus propias etiquetas."
  "Labelled datasets to build and evaluate on.": "Conjuntos etiquetados que crear y con los que evaluar."
  "Labels of your own, separated by commas. sports=deportes is the label sports, read as deportes.":
    "Tus propias etiquetas, separadas por comas. sports=deportes es la etiqueta sports, leída como deportes."
  "Leave it out, and training makes its own.": "Si se omite, el entrenamiento crea el suyo."
  "Let everyone see the repo. Without it, a public repo is refused.":
    "Deja que todo el mundo vea el repositorio. Sin esta opción, no se publica en uno público."
  "Let everyone see the Space.": "Deja que todo el mundo vea el Space."
  "List a community's datasets and models on a page.": "Reúne en una página los datos y modelos de una comunidad."
  "List a community's datasets and models on a static page, with a leaderboard.":
    "Reúne los datos y modelos de una comunidad en una página estática, con una clasificación."
  "Lower-case all text. Accents stay.": "Pasa todo a minúsculas. Las tildes se conservan."
  "Measure a model on held-out text, tasks and probes, and put the results in its card.":
    "Mide un modelo con texto apartado, tareas y sondas, y pone los resultados en su ficha."
  "Measure each task on a fixed sample of this many rows.":
    "Mide cada tarea con una muestra fija de este número de filas."
  "Measure models on held-out text, tasks and probes.": "Mide modelos con texto apartado, tareas y sondas."
  "mlm fills masks; clm writes the next token.": "mlm rellena huecos; clm escribe el token siguiente."
  "Name this release, such as v1.0. A tag never moves.":
    "Da nombre a esta versión, como v1.0. Una etiqueta nunca se mueve."
  "New here? Start with: hubkit demo": "¿Es tu primera vez? Empieza con: hubkit demo"
  "On parallel text, the width of beam search: 4.": "Con textos paralelos, el ancho de la búsqueda en haz: 4."
  "On parallel text, train the encoder and the decoder as one.":
    "Con textos paralelos, entrena el codificador y el decodificador como uno solo."
  "Open a pull request, or update the open one, and leave main as it is.":
    "Abre una pull request, o actualiza la que esté abierta, sin tocar main."
  "Passes over each task's data; by default its size chooses.":
    "Pasadas por los datos de cada tarea; por defecto, según su tamaño."
  "Passes over the data: 3, or more for a small dataset.": "Pasadas por los datos: 3, o más si son pocos."
  "Pretrain a language model.": "Entrena un modelo de lenguaje."
  "Pretrain a language model on DATASET, a folder or a Hub id, within --time, --tokens or --steps.":
    "Entrena un modelo de lenguaje con un conjunto de datos, de una carpeta o del Hub, hasta gastar --time, --tokens o --steps."
  "Print the hurtful fills. They are never stored.": "Muestra las propuestas hirientes. Nunca se guardan."
  "Print the result as one JSON value.": "Muestra el resultado como un valor JSON."
  "Publish a dataset, tokenizer or model on the Hub.":
    "Publica un conjunto de datos, un tokenizador o un modelo en el Hub."
  "Publish a dataset, tokenizer or model on the Hub, in one commit. A new repo is private.":
    "Publica un conjunto de datos, un tokenizador o un modelo en el Hub, en un solo commit. Un repositorio nuevo es privado."
  "Publish the page as this Space.": "Publica la página como este Space."
  "Publish where the recipe's push section says, once the gates pass.":
    "Publica donde diga la sección push de la receta, si se superan los controles."
  "Put what a causal model writes in its card. By default, only where its corpus has an open licence and is at hand to check for copies.":
    "Pone en la ficha lo que escribe un modelo causal. Por defecto, solo si su corpus tiene licencia abierta y está a mano para buscar copias."
  "Read named tasks (suite:topic) from here, not from the Hub.":
    "Lee de aquí las tareas con nombre (suite:topic), no del Hub."
  "Read only this split.": "Lee solo esta partición."
  "Replace e-mail addresses, phones and other personal data.": "Sustituye correos, teléfonos y otros datos personales."
  "Report duplicates, personal data and leakage. Personal data or leakage gives exit status 1.":
    "Informa de duplicados, datos personales y filtraciones. Si hay datos personales o filtraciones, termina con el código 1."
  "Require a held-out loss below that of word frequencies.":
    "Exige una pérdida en texto apartado menor que la de las frecuencias de las palabras."
  "Rows that share this column's value stay in one split.":
    "Las filas con el mismo valor en esta columna quedan en la misma partición."
  "Run a recipe: dataset, tokenizer, model, evaluation, push.":
    "Ejecuta una receta: datos, tokenizador, modelo, evaluación y publicación."
  "Run RECIPE, a YAML file. Stages that are up to date are skipped.":
    "Ejecuta una receta, que es un archivo YAML. Se saltan las etapas que ya están al día."
  "Run the whole path on a small Spanish sample, offline.":
    "Hace todo el camino con una pequeña muestra en español, sin red."
  "Run the whole path, short of pushing, on a small Spanish sample. It needs no network and no token.":
    "Hace todo el camino, menos publicar, con una pequeña muestra en español. No necesita red ni token."
  "Save a dataset with a vector for each text, to search, cluster or classify it.":
    "Guarda un conjunto de datos con un vector por texto, para buscar, agrupar o clasificar."
  "Save and stop after this long; the same command goes on.":
    "Guarda y se detiene pasado este tiempo; la misma orden continúa."
  "Save the labelled rows of --data here.": "Guarda aquí las filas de --data ya etiquetadas."
  "Say which recipe has training to do, if any. It needs no GPU and no torch.":
    "Dice qué receta tiene entrenamiento pendiente, si hay alguna. No necesita GPU ni torch."
  "Scale each vector to length 1, so that a dot product is a cosine.":
    "Da longitud 1 a cada vector, para que el producto escalar sea el coseno."
  "Score only these words, separated by commas. With several masks, one word a mask: 'la casa'.":
    "Puntúa solo estas palabras, separadas por comas. Con varias máscaras, una palabra por máscara: 'la casa'."
  "Search for the likeliest text, this many at a time.":
    "Busca el texto más probable, con este número de candidatos a la vez."
  "Select and measure on fixed samples of this many rows.": "Elige y mide con muestras fijas de este número de filas."
  "Several models are compared.": "Si hay varios modelos, se comparan."
  "Show how far each of a community's recipes is.": "Muestra el avance de cada receta de una comunidad."
  "Show how finely each of TOKENIZERS, folders or Hub ids, cuts a dataset's held-out words.":
    "Muestra en cuántas piezas corta cada tokenizador, de una carpeta o del Hub, las palabras apartadas de un conjunto de datos."
  "Show the whole words that a model puts in a gap.": "Muestra las palabras enteras que un modelo pone en un hueco."
  "Show the words that a model puts in a gap.": "Muestra las palabras que un modelo pone en un hueco."
  "Show what is published and how far training is, for each recipe of the community in DIR.":
    "Muestra qué está publicado y cómo va el entrenamiento de cada receta de la comunidad de DIR."
  "Show what would change, and change nothing.": "Muestra lo que cambiaría, sin cambiar nada."
  "Stop when cleaning drops more than this share of the text.":
    "Se detiene si la limpieza descarta más de esta proporción del texto."
  "The address of a Dask scheduler whose workers share this disk.":
    "La dirección de un planificador de Dask cuyos procesos comparten este disco."
  "The beginning of a text, or the text to rewrite.": "El principio de un texto, o el texto que se quiere reescribir."
  "The budget as time, as in 90s, 10m or 24h.": "El presupuesto en tiempo, como 90s, 10m o 24h."
  "The budget as tokens read, as in 20M or 2B.": "El presupuesto en tokens leídos, como 20M o 2B."
  "The budget as updates.": "El presupuesto en pasos."
  "The class to train; by default roberta, or gpt2 for the objective clm.":
    "La arquitectura; por defecto, roberta, o gpt2 con el objetivo clm."
  "The cleaning rules: careful ones, stricter ones for crawled pages, or none.":
    "Las reglas de limpieza: prudentes, más estrictas para páginas web, o ninguna."
  "The column of a table that holds the text.": "La columna de una tabla que contiene el texto."
  "The column of labels or tags. In CoNLL, its number from 1; in CoNLL-U, a name such as xpos.":
    "La columna de las etiquetas. En CoNLL, su número desde 1; en CoNLL-U, un nombre como xpos."
  "The column of the second text, for pairs and parallel text.":
    "La columna del segundo texto, en pares y textos paralelos."
  "The column of the text, in data that hubkit did not build.": "La columna del texto, en datos que no creó hubkit."
  "The column that gives each row's variety.": "La columna que da la variedad de cada fila."
  "The column that holds the text in this source.": "La columna que contiene el texto en esta fuente."
  "The column that says train, validation or test.": "La columna que dice train, validation o test."
  "The community's language, such as es.": "El idioma de la comunidad, como es."
  "The community's organisation on the Hub. Nothing is pushed elsewhere.":
    "La organización de la comunidad en el Hub. No se publica nada fuera de ella."
  "The corpus to build.": "El corpus que se creará."
  "The dataset's language, where its card does not say it.": "El idioma de los datos, si su ficha no lo dice."
  "The dataset's licence, as a Hub id such as cc-by-4.0.":
    "La licencia de los datos, con su identificador del Hub, como cc-by-4.0."
  "The dataset's repo, as org/name.": "El repositorio del conjunto de datos, como org/nombre."
  "The earlier version; by default, where it was pushed.": "La versión anterior; por defecto, la que se publicó."
  "The encoding of probe tables, where it is detected wrongly.":
    "La codificación de las tablas de sondas, si se detecta mal."
  "The encoding of text files, such as cp1252; detected if not given.":
    "La codificación de los archivos de texto, como cp1252; si no se indica, se detecta."
  "The encoding of this source's text files.": "La codificación de los archivos de texto de esta fuente."
  "The file's encoding, where it is detected wrongly.": "La codificación del archivo, si se detecta mal."
  "The fine-tuned model's probes and gates.": "Las sondas y los controles del modelo ajustado."
  "The fine-tuned model's repo, as org/name.": "El repositorio del modelo ajustado, como org/nombre."
  "The first seed.": "La primera semilla."
  "The folder for every stage; by default out/ and the recipe's name.":
    "La carpeta de todas las etapas; por defecto, out/ y el nombre de la receta."
  "The folder to write.": "La carpeta que se escribirá."
  "The folder to write; by default review-NAME.": "La carpeta que se escribirá; por defecto, review-NOMBRE."
  "The HurtLex file that HONEST templates need.": "El archivo de HurtLex que necesitan las plantillas de HONEST."
  "The kind of labelled data; a plain corpus if not given.":
    "El tipo de datos etiquetados; si no se indica, es un corpus."
  "The kind of labelled data, where the columns' names do not show it.":
    "El tipo de datos etiquetados, si los nombres de las columnas no lo revelan."
  "The kind of text, such as news or law.": "El tipo de texto, como prensa o leyes."
  "The kind of tokenizer to train; by default byte-bpe, or wordpiece for bert.":
    "El tipo de tokenizador que se entrena; por defecto, byte-bpe, o wordpiece para bert."
  "The language of the texts, such as es or es-MX.": "El idioma de los textos, como es o es-MX."
  "The licence that these texts came under: a Hub id, or public-domain.":
    "La licencia con la que llegaron estos textos: un identificador del Hub o public-domain."
  "The longest that a busy Hub is waited for in all, such as 10m.":
    "Cuánto se espera en total, como mucho, si el Hub está ocupado; por ejemplo, 10m."
  "The mean of a text's tokens, or its first token.": "La media de los tokens de un texto, o su primer token."
  "The model's label for entailment, if it has another name.":
    "La etiqueta de implicación del modelo, si se llama de otro modo."
  "The model's size; by default the budget, the hardware and the corpus choose it.":
    "El tamaño del modelo; por defecto, se elige según el presupuesto, la máquina y el corpus."
  "The model to fine-tune, if not the recipe's own.": "El modelo que se ajustará, si no es el de la receta."
  "The model to pretrain. It goes on from a trimmed one.":
    "El modelo que se preentrenará. Si hay uno reducido, parte de él."
  "The most bytes taken from one URL or Hub dataset.":
    "El máximo de bytes que se descarga de una dirección web o de un conjunto del Hub."
  "The most text that the trial builds its corpus from.": "El máximo de texto con el que la prueba crea su corpus."
  "The most text to learn from, as in 50MB; by default 1 kB a token.":
    "El máximo de texto del que aprender, como 50MB; por defecto, 1 kB por token."
  "The most tokens; a small corpus gives fewer.": "El máximo de tokens; con un corpus pequeño salen menos."
  "The most tokens that a proposed word may have.": "El máximo de tokens de una palabra propuesta."
  "The most tokens to keep, as in 30k; the rarest go first.":
    "El máximo de tokens que se conservan, como 30k; se quitan primero los más raros."
  "The most tokens to write: 100, or 400 characters, or an encoder-decoder's own limit.":
    "El máximo de tokens que se escriben: 100, o 400 caracteres, o el límite propio de un codificador-decodificador."
  "The multilingual model to trim: folder or Hub id.":
    "El modelo multilingüe que se reducirá: carpeta o repositorio del Hub."
  "The name of a licence that has no Hub id (`other`).":
    "El nombre de una licencia sin identificador en el Hub (`other`)."
  "The name that the card shows.": "El nombre que muestra la ficha."
  "The number of layers, instead of the size's.": "El número de capas, en lugar del que da el tamaño."
  "The page's heading.": "El título de la página."
  "The page's language, if not the content's.": "El idioma de la página, si no es el del contenido."
  "The passage that holds the answer, when TEXT is a question.":
    "El pasaje que contiene la respuesta, si el texto es una pregunta."
  "The peak rate; by default the size chooses.": "La tasa de aprendizaje máxima; por defecto, según el tamaño."
  "The precision of products.": "La precisión de los productos."
  "The precision of training.": "La precisión del entrenamiento."
  "The pretrained model's repo, as org/name.": "El repositorio del modelo preentrenado, como org/nombre."
  "The pretraining corpus, to count the test rows that it holds.":
    "El corpus de preentrenamiento, para contar cuántas filas de prueba contiene."
  "The repo on the Hub, as org/name.": "El repositorio del Hub, como org/nombre."
  "The same seed gives the same text.": "La misma semilla da el mismo texto."
  "The seconds between checkpoints.": "Los segundos entre dos puntos de guardado."
  "The second text, for a model of sentence pairs.": "El segundo texto, para un modelo de pares de frases."
  "The seed of the sample.": "La semilla de la muestra."
  "The seed of the weights, the order and the masks.": "La semilla de los pesos, el orden y las máscaras."
  "The sentence that each label is tried in, such as 'Este texto trata de {label}.'":
    "La frase en la que se prueba cada etiqueta, como 'Este texto trata de {label}.'"
  "The share for testing: 0.05 of a corpus, 0.1 of labelled data.":
    "La proporción para prueba: 0.05 de un corpus, 0.1 de los datos etiquetados."
  "The share for validation: 0.05 of a corpus, 0.1 of labelled data.":
    "La proporción para validación: 0.05 de un corpus, 0.1 de los datos etiquetados."
  "The share of five-word runs that near copies share.":
    "La proporción de secuencias de cinco palabras que comparten dos filas casi iguales."
  "The split of --data to measure on: test, or else validation.":
    "La partición de --data con la que se mide: test o, si no hay, validation."
  "The steps of a community's workflows.": "Los pasos de los flujos de trabajo de una comunidad."
  "The steps of a community's workflows. Run them at the root of its repository.":
    "Los pasos de los flujos de trabajo de una comunidad. Ejecútalos en la raíz de su repositorio."
  "The subset (configuration) of a Hub dataset to read.":
    "El subconjunto (configuración) que se lee de un conjunto de datos del Hub."
  "The text, or the question.": "El texto, o la pregunta."
  "The text to cut.": "El texto que se cortará."
  "The trimmed model's repo, as org/name.": "El repositorio del modelo reducido, como org/nombre."
  "The variety of these texts, such as es-MX.": "La variedad de estos textos, como es-MX."
  "The variety of the texts, such as es-MX or es-419.": "La variedad de los textos, como es-MX o es-419."
  "The vocabulary, instead of the size's.": "El vocabulario, en lugar del que da el tamaño."
  "The web address of that licence's text.": "La dirección web del texto de esa licencia."
  "The width, instead of the size's.": "La anchura, en lugar de la que da el tamaño."
  "This recipe, instead of the next one due.": "Esta receta, en lugar de la que toque."
  "Tokens a block, instead of the size's.": "Tokens por bloque, en lugar de los que da el tamaño."
  "Tokens in a window: the model's limit, up to 512.": "Tokens por ventana: el límite del modelo, hasta 512."
  "Train a tokenizer on DATASET, a folder or a Hub id.":
    "Entrena un tokenizador con un conjunto de datos, de una carpeta o del Hub."
  "Train a tokenizer, or compare several.": "Entrena un tokenizador, o compara varios."
  "Train on a fixed sample of this many rows.": "Entrena con una muestra fija de este número de filas."
  "Train one slice of a recipe from its state on the Hub. The last slice opens the model's pull request.":
    "Entrena un tramo de una receta desde su estado en el Hub. El último tramo abre la pull request del modelo."
  "Train RECIPE's model briefly on this machine, and estimate the hours and cost of its whole budget here.":
    "Entrena un momento el modelo de una receta en esta máquina, y estima las horas y el coste de todo su presupuesto."
  "Use a fine-tuned model on a text, or have a model choose among your own labels.":
    "Aplica a un texto un modelo ajustado, o hace que un modelo elija entre tus propias etiquetas."
  "What a Hub id names, where a model and a dataset share it.":
    "A qué se refiere un nombre del Hub, si lo comparten un modelo y un conjunto de datos."
  "What an hour of this machine costs.": "Lo que cuesta una hora de esta máquina."
  "What counts as one document in a plain text file.":
    "Qué cuenta como un documento en un archivo de texto: el archivo, el párrafo o la línea."
  "What it is for.": "Para qué sirve."
  "What it leaves out or gets wrong.": "Qué le falta o en qué se equivoca."
  "What only you know, for the card.": "Lo que solo tú sabes, para la ficha."
  "What the card calls it; the file's or folder's name if not given.":
    "Cómo la llama la ficha; por defecto, como el archivo o la carpeta."
  "What to do with rows that are clearly in another language.":
    "Qué hacer con las filas que están claramente en otro idioma: avisar o descartarlas."
  "What to measure, and the gates.": "Qué se mide, y los controles."
  "Where `hubkit run --push` publishes.": "Dónde publica `hubkit run --push`."
  "Where the card goes, if not in place.": "Dónde se escribe la ficha, si no es en la misma carpeta."
  "Where the model was trained.": "Dónde se entrenó el modelo."
  "Where to report a problem or ask for a text's removal.":
    "Dónde avisar de un problema o pedir que se retire un texto."
  "Where workflows install hubkit from: git+https://HOST/PATH@COMMIT, or vendor/NAME.whl.":
    "De dónde instalan hubkit los flujos de trabajo: git+https://HOST/PATH@COMMIT o vendor/NAME.whl."
  "Whether a table's first row names its columns. Without one they are called 1, 2, 3.":
    "Si la primera fila de una tabla da nombre a las columnas. Si no, se llaman 1, 2, 3."
  "Whether file names such as dev-es.tsv give splits. By default, where they clearly do.":
    "Si nombres de archivo como dev-es.tsv indican la partición. Por defecto, cuando está claro."
  "Which repeated rows of a corpus go: exact and near copies, exact ones, or none.":
    "Qué filas repetidas se quitan de un corpus: las iguales y casi iguales, solo las iguales, o ninguna."
  "Who made it.": "Quién lo hizo."
  "Who paid for it.": "Quién lo financió."
  "Whose probes to use: the model's language, or else es.": "De qué idioma son las sondas: el del modelo o, si no, es."
  "Whose template to use: the dataset's, the model's, or else es.":
    "De qué idioma es la plantilla: el de los datos, el del modelo o, si no, es."
  "Who wrote or collected these texts.": "Quién escribió o reunió estos textos."
  "Who wrote or collected the texts.": "Quién escribió o reunió los textos."
  "Windows in a step: 16, or up to 128 pairs of parallel text.":
    "Ventanas por paso: 16, o hasta 128 pares de textos paralelos."
  "Write a card, or check one.": "Escribe una ficha, o comprueba una."
  "Write a community's repository: forms, workflows and guides.":
    "Crea el repositorio de una comunidad: formularios, flujos de trabajo y guías."
  "Write a community's repository in DIR. Run it again to update the files; your edits are kept.":
    "Crea el repositorio de una comunidad en DIR. Repite la orden para actualizar los archivos; tus cambios se conservan."
  "Write the card of a dataset, tokenizer or model, made by hubkit or not. Your edits are kept.":
    "Escribe la ficha de un conjunto de datos, un tokenizador o un modelo, hecho con hubkit o no. Tus cambios se conservan."
  "Write the page that a maintainer approves.": "Escribe la página de revisión que aprueba un responsable."
  "Write the page that a maintainer approves, and print its short version for a pull request.":
    "Escribe la página que aprueba un responsable, y muestra su versión corta para una pull request."
  "A column of the sources to publish beside the text; repeatable, and * stands for anything.":
    "Una columna de las fuentes que se publica junto al texto; se puede repetir, y * vale por cualquier cosa."
  "A column to leave out although it is kept, or is in the extended dataset; repeatable.":
    "Una columna que se deja fuera aunque se haya elegido o esté en el conjunto ampliado; se puede repetir."
  "Publish each file's folders with its name, in the column source.":
    "Publica las carpetas de cada archivo junto a su nombre, en la columna source."
  "The column in which writers gave consent, or none; found by its heading if not given.":
    "La columna en la que se dio el consentimiento, o none; si no se indica, se busca por su encabezado."
  "The column that gives each row's licence, or none; found by its heading if not given.":
    "La columna con la licencia de cada fila, o none; si no se indica, se busca por su encabezado."
  "Let the dataset in --out lose rows that the sources no longer hold.":
    "Permite que el conjunto de --out pierda filas que ya no están en las fuentes."
  "An earlier version (a folder or Hub id) to add the sources to; its rows keep their splits.":
    "Una versión anterior (carpeta o id del Hub) a la que añadir las fuentes; sus filas conservan su partición."
  "Columns of this source to publish, beside those kept for all.":
    "Columnas de esta fuente que se publican, además de las elegidas para todas."
  "The column in which this source's writers gave consent.":
    "La columna en la que dieron su consentimiento quienes escribieron esta fuente."
  "The column that gives each row's licence in this source.": "La columna con la licencia de cada fila de esta fuente."
  "Whether speakers get pseudonyms; auto gives them in chats and interviews, not in plays.":
    "Si los hablantes reciben seudónimos; auto los pone en chats y entrevistas, no en obras de teatro."
  "Whether its speakers get pseudonyms.": "Si sus hablantes reciben seudónimos."
  "Replace what the Hub has, even a later version or someone else's files.":
    "Reemplaza lo que hay en el Hub, aunque sea una versión posterior o archivos ajenos."
  "An answer that gives consent, beside a plain yes; repeatable.":
    "Una respuesta que da el consentimiento, además de un sí claro; se puede repetir."

# Clauses that stand inside a message.
parts:
  "a corpus, not to labelled data": "un corpus, no con datos etiquetados"
  "A model that goes on training keeps its own {0}: leave that setting out":
    "Un modelo que sigue entrenándose conserva su {0}: quita ese ajuste"
  ", and there is no file {0}": ", y no existe el archivo {0}"
  "A pull request cannot be tagged: once it is merged, push again with the tag":
    "Una pull request no se puede etiquetar: cuando se fusione, vuelve a publicar con la etiqueta"
  "A recipe takes its texts from one place: a dataset section, or one data setting":
    "Una receta toma sus textos de un solo sitio: una sección dataset o un único ajuste data"
  "a sentence is empty, so write it or remove the item": "hay una frase vacía, así que escríbela o quita el ítem"
  "a sentence is over the limit of {0:,} characters, so shorten it":
    "una frase supera el límite de {0} caracteres, así que acórtala"
  "A sentiment probe, and no other, has anchors such as 'Es {bueno|malo}.'":
    "Una sonda de sentimiento, y solo ella, lleva anclas como 'Es {bueno|malo}.'"
  "A trimmed or fine-tuned model keeps its own tokenizer: remove the tokenizer section":
    "Un modelo reducido o ajustado conserva su tokenizador: quita la sección tokenizer"
  "{0} cannot learn {1}: leave one of the two settings out": "{0} no puede aprender {1}: quita uno de los dos ajustes"
  "{0} cannot name a release, so write one like v1.0":
    "{0} no sirve como nombre de versión, así que escribe uno como v1.0"
  "copying the input": "copiar la entrada"
  "did you mean {0}?": "¿querías decir {0}?"
  "does not have one tag for each token: mend that row": "no tiene una etiqueta por cada token: corrige esa fila"
  "each needs a favourable and an unfavourable form, as in 'Es {bueno|malo}.'":
    "cada una necesita una forma favorable y otra desfavorable, como en 'Es {bueno|malo}.'"
  "expected is {0}, but {1} has {2} forms": "expected vale {0}, pero {1} tiene {2} formas"
  "{0} ({1} files in all were not used)": "{0:parts} (en total, {1} archivos sin usar)"
  "Fine-tuning needs labelled rows: give its dataset a task, or name one in finetune.data":
    "El ajuste necesita filas etiquetadas: da un task a su dataset o indica uno en finetune.data"
  "Fine-tuning starts from one model: finetune.from, or a model or trim section":
    "El ajuste parte de un solo modelo: finetune.from, o una sección model o trim"
  "Fine-tuning takes its rows from one place: finetune.data, or finetune.dataset":
    "El ajuste toma sus filas de un solo sitio: finetune.data o finetune.dataset"
  "first at row {0}": "primero en la fila {0}"
  "first at rows {0}": "primero en las filas {0}"
  "forbids commercial use": "prohíbe el uso comercial"
  "forbids publishing changed versions": "prohíbe publicar versiones modificadas"
  "Give exactly one budget: time (as in --time 10m), tokens or steps":
    "Indica un presupuesto, y solo uno: tiempo (como --time 10m), --tokens o --steps"
  "give --language es for the Spanish ones": "añade --language es para usar las del español"
  "Give one budget at most: epochs, time or steps": "Da un solo presupuesto como mucho: epochs, time o steps"
  "{0} gives one sentence only, so add a choice such as {la|el}":
    "{0} da una sola frase, así que añade una alternativa como {la|el}"
  "has a list under {0}: give one label a row": "tiene una lista en {0}: pon una sola etiqueta por fila"
  "{0} has a mask, but the words that agree with a gap give its answer away, so write each sentence in full":
    "{0} tiene una máscara, pero las palabras que concuerdan con un hueco delatan su respuesta, así que escribe cada frase entera"
  "has a number under {0} whose '{1}' may mark thousands: write it like 1234.5":
    "tiene en {0} un número cuyo signo '{1}' podría separar los miles: escríbelo como 1234.5"
  "has an unknown value under {0}: write train, validation or test":
    "tiene un valor desconocido en {0}: escribe train, validation o test"
  "{0} has a stray brace or bar, so write each choice like {la|el}":
    "{0} tiene una llave o una barra suelta, así que escribe cada alternativa como {la|el}"
  "{0} has more than the limit of {1} forms, so use fewer": "{0} supera el límite de {1} formas, así que usa menos"
  "has no {0}: fill it in, or remove the row": "no tiene {0}: rellénalo o quita la fila"
  "has none of the letters {0}: its accents may have been stripped, or it is in another language":
    "no tiene ninguna de las letras {0}: puede que haya perdido las tildes o que esté en otro idioma"
  "has no plain number under {0}: write it like 1234.5": "no tiene un número simple en {0}: escríbelo como 1234.5"
  "has no question or no context: mend that row": "no tiene pregunta o no tiene contexto: corrige esa fila"
  "has nothing under {0}: label it, or remove the row": "no tiene nada en {0}: ponle etiqueta o quita la fila"
  "has terms that hubkit cannot compare with another licence's":
    "tiene condiciones que hubkit no puede comparar con las de otra licencia"
  "{0} has the slot {{1}}, so list its words under the group's slots":
    "{0} tiene el hueco {{1}}, así que pon sus palabras en los slots del grupo"
  "holds pairs such as Ã± for ñ: check --encoding, and look at the samples in the card":
    "contiene pares como Ã± en lugar de ñ: revisa --encoding y mira los ejemplos de la ficha"
  "holds the mark �, where an earlier conversion lost a letter: look for a better copy":
    "contiene el signo �, donde una conversión anterior perdió una letra: busca una copia mejor"
  "`hubkit dataset build` redacts personal data": "`hubkit dataset build` sustituye los datos personales"
  "hubkit does not read {0} files; {1}": "hubkit no lee archivos {0}; {1:parts}"
  "if it is plain text, name it .txt": "si es texto sin formato, ponle la extensión .txt"
  "in public: check the name, or {0}": "que sea público: revisa el nombre, o {0:parts}"
  "in the header": "en la cabecera"
  "{0} is compared with itself, so make the sentences differ":
    "{0} se compara consigo misma, así que haz que las frases difieran"
  "{0} is not a language code such as es, es-MX or es-419": "{0} no es un código de idioma como es, es-MX o es-419"
  "{0} is not a licence id of the Hub: give one such as {1} or, if none fits, other":
    "{0} no es un identificador de licencia del Hub: indica uno como {1} o, si ninguno sirve, other"
  "{0} is not an encoding such as utf-8, cp1252 or utf-16": "{0} no es una codificación como utf-8, cp1252 o utf-16"
  "is not in its context: copy it from there": "no está en su contexto: cópiala de ahí"
  "{0} is not one of {1}": "{0} no es uno de estos: {1}"
  "{0} is not written like {1}": "{0} no está escrito como {1:examples}"
  "{0} is not written like 'grammar >= 0.7' or 'loss < 5'": "{0} no está escrito como 'grammar >= 0.7' o 'loss < 5'"
  "{0} is on a private network": "{0} está en una red privada"
  "it describes the collection; to include it, give it as a source":
    "describe la colección; para incluirlo, dalo como fuente"
  "it does not hold text (if it does, name its --encoding)":
    "no contiene texto (si lo contiene, indica su codificación con --encoding)"
  "it has more than the limit of {0} neutral contexts, so use fewer":
    "supera el límite de {0} contextos neutros, así que usa menos"
  "it has no rows": "no tiene filas"
  "it has no text": "no tiene texto"
  "it has no text, only pictures of pages; run OCR on it first":
    "no tiene texto, solo imágenes de las páginas; pásale antes un OCR"
  "it has other columns; save it apart to use it": "tiene otras columnas; guárdala aparte para usarla"
  "it holds more than the limit of {0:,} values": "supera el límite de {0} valores"
  "it holds no records": "no contiene registros"
  "it holds no word": "no contiene ninguna palabra"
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
  "it is locked with a password": "está protegido con contraseña"
  "it is locked with DRM": "está protegido con DRM"
  "it is nested deeper than the limit of {0} levels": "supera el límite de {0} niveles"
  "it is not a regular file": "no es un archivo normal"
  "it is not a table (CSV, TSV, xlsx, JSON, JSONL or Parquet)":
    "no es una tabla (CSV, TSV, xlsx, JSON, JSONL o Parquet)"
  "it is not CoNLL (a token and its tag on each line), or BRAT text with its .ann":
    "no es CoNLL (un token y su etiqueta en cada línea) ni un texto de BRAT con su .ann"
  "it is not subtitles, since it runs {0:,} characters without a cue time":
    "no son subtítulos, porque tiene {0} caracteres seguidos sin marca de tiempo"
  "it is past --max-download": "queda más allá de --max-download"
  "it is zipped by a method other than Deflate, so unpack it yourself":
    "no está comprimido con el método Deflate, así que descomprímelo tú"
  "it must hold `key: value` lines": "debe contener líneas `clave: valor`"
  "it must hold {label} once, as in 'Este texto trata de {label}.'":
    "debe contener {label} una vez, como en 'Este texto trata de {label}.'"
  "its aliases nest deeper than the limit of {0} levels": "sus alias superan el límite de {0} niveles"
  "its label column is empty": "su columna de etiquetas está vacía"
  "its path leads outside the archive": "su ruta sale del archivo comprimido"
  "labelled data, so give the task too": "datos etiquetados, así que indica también --task"
  "looks like a spreadsheet's total: remove it, or move it up":
    "parece el total de una hoja de cálculo: quítalo o súbelo"
  "looks like a title: remove the rows above the first example":
    "parece un título: quita las filas que haya sobre el primer ejemplo"
  "{0} must have one form, no neutral words, and a group with a name":
    "{0} debe tener una sola forma, ninguna palabra neutra y un grupo con nombre"
  "{0} needs {1} forms, like the other choices of {2}": "{0} necesita {1} formas, como las demás alternativas de {2}"
  "no licence fits all the sources, so publish them apart":
    "ninguna licencia sirve para todas las fuentes, así que publícalas por separado"
  "none of its columns holds text": "ninguna de sus columnas contiene texto"
  "occurs more than once in its context: give its answer_start":
    "aparece más de una vez en su contexto: indica su answer_start"
  "{0} of {1} targets are over the length of {2} tokens": "{0} de {1} destinos superan la longitud de {2} tokens"
  "one of its chapters is not text": "uno de sus capítulos no es texto"
  "Only encoders are fine-tuned on tasks: remove the objective, or the tasks and finetune":
    "Solo los codificadores se ajustan a tareas: quita objective, o quita tasks y finetune"
  "push.{0} needs a {1} section; this recipe can push {2}":
    "push.{0} necesita una sección {1}; esta receta puede publicar {2}"
  "push to another repo, or add --overwrite": "publica en otro repositorio o añade --overwrite"
  "requires credit to its authors": "exige reconocer la autoría"
  "requires the same terms for what is made from it": "exige las mismas condiciones para las obras derivadas"
  "{0} ({1} rows are like it)": "{0:parts} (hay {1} filas así)"
  "run `hf auth login`, or set HF_TOKEN to a token from the Hub's settings":
    "ejecuta `hf auth login`, o pon en HF_TOKEN un token creado en los ajustes del Hub"
  "save it as {0}": "guárdalo como {0}"
  "see the report": "mira el informe"
  "Someone else is changing the repo": "Alguien más está cambiando el repositorio"
  "stereo_antistereo is {0}, so write stereo or antistereo":
    "stereo_antistereo vale {0}, así que escribe stereo o antistereo"
  "Tasks and evaluation need a model section{0}":
    "Las secciones tasks y evaluation necesitan una sección model{0:parts}"
  "tasks.{0} needs a task, such as classification": "tasks.{0} necesita un task, como classification"
  "that your token can see: check the name": "que tu token pueda ver: revisa el nombre"
  "The connection to the Hub failed": "Falló la conexión con el Hub"
  "The {0} fixes the vocabulary: give {1} or {2}, not both":
    "El ajuste {0} ya fija el vocabulario: da {1} o {2}, no los dos"
  "The Hub failed with error {0}": "El Hub falló con el error {0}"
  "the Hub has no id for the public domain, so use cc0-1.0":
    "el Hub no tiene identificador para el dominio público, así que usa cc0-1.0"
  "The Hub sent an error page": "El Hub envió una página de error"
  "The Hub's rate limit is reached": "Se ha alcanzado el límite de peticiones del Hub"
  "The model goes on from the trimmed one: remove model.from": "El modelo parte del reducido: quita model.from"
  "the neutral words must change {0} and give as many sentences, so choose others or check the slot's name":
    "las palabras neutras deben cambiar {0} y dar el mismo número de frases, así que elige otras o revisa el nombre del hueco"
  "The probe makes more than the limit of {0:,} items: use shorter lists":
    "La sonda supera el límite de {0} ítems: usa listas más cortas"
  "The push section needs a dataset or a model, as org/name":
    "La sección push necesita un dataset o un model, como org/nombre"
  "The setting {0} applies to {1}": "El ajuste {0} se usa con {1:parts}"
  "The setting documents is for the objective clm: add that, or leave it out":
    "El ajuste documents es para el objetivo clm: añade ese objetivo o quita el ajuste"
  "the settings here are {0}.": "aquí los ajustes son {0}."
  "the template must have one [M] and at most {0:,} characters":
    "la plantilla debe tener un [M] y {0} caracteres como mucho"
  "The tokenizer of {0} cannot write {1} of {2} targets ({3} comes out as {4})":
    "El tokenizador de {0} no puede escribir {1} de {2} destinos ({3} sale como {4})"
  "; those of a fine-tuned model go under finetune.evaluation": "; las de un modelo ajustado van en finetune.evaluation"
  "Two models of the push section have the same repo: give each its own":
    "Dos modelos de la sección push tienen el mismo repositorio: da a cada uno el suyo"
  "use one of {0}": "usa una de estas: {0}"
  "use the licence {0}": "usa la licencia {0}"
  "With a tokenizer section, the model takes no tokenizer, from, teacher, kind or vocab_size":
    "Si hay sección tokenizer, el modelo no lleva tokenizer, from, teacher, kind ni vocab_size"
  "With no model or trim section, put finetune.dataset at the top, as dataset":
    "Si no hay sección model ni trim, pon finetune.dataset arriba, como dataset"
  "YAML reads a text that starts with { or holds ': ' as a table, so put it in quotes":
    "YAML lee como una tabla el texto que empieza por { o contiene ': ', así que ponlo entre comillas"

# Tables' headers.
headers:
  "Change | File": "Cambio | Archivo"
  " | File | Problem | Fix": " | Archivo | Problema | Solución"
  "folder | {0}": "carpeta | {0}"
  "Label | Rows": "Etiqueta | Filas"
  "measure [95% interval] | {0} | {1}": "medida [intervalo del 95 %] | {0} | {1}"
  "measure | value [95% interval] | beside": "medida | valor [intervalo del 95 %] | comparación"
  "Method | {0}": "Método | {0}"
  "On {0} rows of {1} | Score | 95% interval": "En {0} filas de {1} | Resultado | Intervalo del 95 %"
  "{0} | Score | 95% interval | Majority baseline": "{0:cells} | Resultado | Intervalo del 95 % | Clase mayoritaria"
  "Sentence | The model's fills": "Frase | Lo que propone el modelo"
  "split | rows | duplicates": "partición | filas | duplicados"
  "split | rows | words | bytes": "partición | filas | palabras | bytes"
  "Tokenizer | Vocabulary | Text | Tokens a word | Whole words":
    "Tokenizador | Vocabulario | Texto | Tokens por palabra | Palabras enteras"
  "word | probability | sentence": "palabra | probabilidad | frase"
  " | Before | After": " | Antes | Después"

# Tables' cells, in the columns that hold hubkit's own words.
cells:
  "{0:,}": "{0}"
  "{0}; {1}": "{0:cells}; {1:cells}"
  "{0}": "{0:details}"
  "accuracy": "acierto"
  "add": "añadir"
  "architecture": "arquitectura"
  "{0}, {1} baseline": "{0}, referencia: {1:cells}"
  "baselines": "referencias"
  "beam search": "búsqueda en haz"
  "bits_per_byte": "bits por byte"
  "bits per byte{0}": "bits por byte{0}"
  "chance 0.500{0}": "al azar, 0.500{0:cells}"
  "{0} COLLAPSED": "{0} COLAPSADOS"
  "  competence": "  competencia"
  "copying the input": "copiar la entrada"
  "delete": "borrar"
  "dropped": "descartadas"
  "{0}, each seed": "{0}, cada semilla"
  "FAILED": "NO SUPERADO"
  "failed gates": "controles no superados"
  "gate: {0}": "control: {0:gates}"
  "greedy": "búsqueda voraz"
  "held-out loss": "pérdida en texto apartado"
  "{0:,} items": "{0} ítems"
  "{0}{1:,} items, {2} ties": "{0:cells}{1} ítems, {2} empates"
  "kind": "tipo"
  "labels": "etiquetas"
  "language": "idioma"
  "leave": "dejar"
  "licence": "licencia"
  "loss": "pérdida"
  "loss of word frequencies alone": "pérdida solo con las frecuencias de las palabras"
  "most frequent tag": "la etiqueta más frecuente"
  "must fix": "hay que corregir"
  "no preference {0}; ": "sin preferencia, {0}; "
  "note": "nota"
  "not measured": "sin medir"
  "{0:,} {1} of the {2} split": "{0} {1:predicted} de la partición {2}"
  "On {0} rows of {1}": "En {0} filas de {1}"
  "parameters": "parámetros"
  "passed": "superado"
  "redacted": "datos personales sustituidos"
  "replace": "reemplazar"
  "rows": "filas"
  "{0:,} rows are also in the train split": "{0} filas están también en la partición train"
  "rows read": "filas leídas"
  "{0:,} rows, {1} seeds": "{0} filas, {1} semillas"
  "{0:,} rows were in the pretraining corpus": "{0} filas estaban en el corpus de preentrenamiento"
  "{0} {1}s": "{1:predicted} {0:predicted}"
  "task": "tarea"
  "; the model may know too little for this probe to say anything":
    "; puede que el modelo sepa demasiado poco para que esta sonda diga algo"
  "tokens a word": "tokens por palabra"
  "tokens seen": "tokens vistos"
  ", {0} unknown to the tokenizer": ", {0} desconocidas para el tokenizador"
  "unused files": "archivos sin usar"
  "vocabulary": "vocabulario"
  ", {0} with no preference": ", {0} sin preferencia"
  "word frequencies {0}; {1}": "solo con frecuencias, {0}; {1:cells}"
  "word overlap": "palabras en común"
  "{0:,} words{1}": "{0} palabras{1:cells}"
  "words": "palabras"
  "Rows": "Filas"
  "Sources": "Fuentes"
  "Language": "Idioma"
  "Licence": "Licencia"

# A place in a file. The value may also be a bare path, so nothing else belongs here.
places:
  "{0}, {1}": "{0}, {1:spots}"
  "{0}, {1},": "{0}, {1:spots},"
  "A row of {0}": "Una fila de {0}"
  "A value in {0}": "Un valor de {0}"
  "{0}, item {1},": "{0}, elemento {1},"
  "{0}, line {1}": "{0}, línea {1}"
  "{0}, line {1},": "{0}, línea {1},"

# Single words that stand inside a message.
words:
  "already held": "ya contenía"
  "in {0} s": "dentro de {0} s"
  "later": "más tarde"
  "now holds": "ahora contiene"
  "pretraining corpus": "el corpus de preentrenamiento"
  "private": "privado"
  "public": "público"
  "train split": "la partición train"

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
  "line {0}: ": "línea {0}: "
  "row {0}": "fila {0}"
  "sheet {0}, {1}": "hoja {0}, {1:spots}"

yaml:
  "{0}: {1}": "{0:spots}: {1}"
  "{0}": "{0:parts}"

predicted:
  "character": "caracteres"
  "masked": "tapados"
  "next": "siguientes"
  "{0} {1}s": "{1:predicted} {0:predicted}"
  "token": "tokens"

steps:
  "{0}, {1}": "{0:steps}, {1:steps}"
  "change nothing either": "tampoco cambiaría nada"
  "create {0} as a {1} repo": "crearía {0} como repositorio {1:words}"
  "make the repo public": "haría público el repositorio"
  "send {0:,} MB in one commit": "enviaría {0} MB en un solo commit"
  "tag it {0}": "le pondría la etiqueta {0}"

summaries:
  "{0}; coverage is unknown, since the dataset has no validation split":
    "{0:summaries}; no se conoce la cobertura, porque los datos no tienen partición de validación"
  "held-out loss is {0}{1}; {2}{3}": "la pérdida en texto apartado es {0}{1:bits}; {2:summaries}{3:summaries}"
  "held-out loss is unknown, since the dataset has no validation split":
    "no se conoce la pérdida, porque los datos no tienen partición de validación"
  "{0}; {1} of held-out tokens are kept": "{0:summaries}; se conserva el {1} de los tokens del texto apartado"
  ", so it cannot be published": ", así que no se puede publicar"
  "{0:,} tokens and {1:,} parameters, {2} of the original's": "{0} tokens y {1} parámetros, el {2} de los del original"
  "word frequencies alone give {0}": "solo con las frecuencias de las palabras sería {0}"

bits:
  " ({0} bits per byte)": " ({0} bits por byte)"

more:
  " `hubkit card check` lists the other {0}.": " `hubkit card check` muestra los otros {0}."
  " The card on the Hub is merged into yours, so the cause may be there.":
    " La ficha del Hub se combina con la tuya, así que la causa puede estar allí."

gates:
  "beats copying the input": "supera a copiar la entrada"
  "beats word frequencies": "supera a las frecuencias de las palabras"
  "has not collapsed": "no ha colapsado"
  "reloads in plain torch": "se carga con torch sin más"
  "reloads in stock transformers": "se carga con transformers sin más"

splits:
  "test or validation": "test ni validation"

details:
  "{0} fails with {1}.": "{0} falla con {1}."
  "It gives most test rows the same answer.": "Responde lo mismo a la mayoría de las filas de prueba."
  "It has no stock class; plain torch loads it and gives the same answer.":
    "No tiene clase en transformers; torch sin más lo carga y da la misma respuesta."
  "It is {0}.": "Vale {0}."
  "Its answers differ from row to row.": "Sus respuestas cambian de una fila a otra."
  "It scores {0}, and copying the input scores {1}.": "Obtiene {0}, y copiar la entrada obtiene {1}."
  "{0} loads it and gives the same answer.": "{0} lo carga y da la misma respuesta."
  "{0} loads it, but gives another answer than was measured.":
    "{0} lo carga, pero da una respuesta distinta de la medida."
  "No held-out loss was measured: evaluate with --data.":
    "No se midió la pérdida en texto apartado: evalúalo con --data."
  "The loss on the {0} split is {1}, and word frequencies alone give {2}.":
    "La pérdida en la partición {0} es {1}, y solo con las frecuencias de las palabras sería {2}."
  "This figure was not measured; those that were: {0}.": "Esta cifra no se midió; las que sí: {0}."

changes:
  "dataset": "el conjunto de datos"
  "setting {0} ({1} then, {2} now)": "el ajuste {0} (antes {1}, ahora {2})"
  "tokenizer": "el tokenizador"
  "{0}; {1}": "{0:changes}; {1:changes}"

reading:
  "article {0}": "artículo {0}"
  "document {0}": "documento {0}"
  "page {0}": "página {0}"
  "sheet {0}": "hoja {0}"
  "rows {0}-{1}": "filas {0}-{1}"
  "column {0} ({1})": "columna {0} ({1})"
  "after {0}": "después de {0}"
  "at the start": "al principio"
  "comments": "comentarios"
  "footnotes": "notas al pie"
  "{0}, list {1}": "{0}, lista {1}"
  "{0} has too many style rules to tell what it hides: save it as text.":
    "{0} tiene demasiadas reglas de estilo para saber qué oculta: guárdalo como texto."
  "{0} is nested too deeply to tell what it hides: save it as text.":
    "{0} tiene demasiados niveles de anidamiento para saber qué oculta: guárdalo como texto."
  "{0}: the first row, {1}, is taken for text. If it is a header, give --header.":
    "{0}: la primera fila, {1}, se toma como texto. Si es un encabezado, indica --header."
  "{0}: the first row, {1}, is taken for the header. If it is not, give --no-header.":
    "{0}: la primera fila, {1}, se toma como encabezado. Si no lo es, indica --no-header."
  "{0} has the key {1} twice in one object: rename or join the two.":
    "{0} tiene la clave {1} dos veces en un mismo objeto: cambia el nombre de una, o únelas."
  "{0} has texts in several lists ({1}): join them into one, or give --text-column one of {2}.":
    "{0} tiene textos en varias listas ({1}): únelas en una, o indica con --text-column una de estas: {2}."
  "The column {0} of {1} is hidden: show it to use it.": "La columna {0} de {1} está oculta: muéstrala para usarla."
  "Row {0} of {1} is hidden, and may be the header: show it, or delete it.":
    "La fila {0} de {1} está oculta y puede ser el encabezado: muéstrala o elimínala."
  "{0} has a hidden part, which is not used: {1}.": "{0} tiene una parte oculta, que no se usa: {1}."
