form.title: Proponer una colección de textos
form.description: Para textos que ya son públicos. Pon un enlace y una licencia, y no adjuntes ningún archivo.
form.name: Nombre de la colección
help.name: Unas pocas palabras, como «Cuentos de la costa».
form.link: Enlace a los textos
help.link: Un solo enlace público que descargue un archivo o un zip, o un dataset de Hugging Face. No adjuntes archivos, porque cualquiera los vería antes de que se quite lo privado. Para tus propios archivos, usa `hubkit dataset build` en tu equipo y después `hubkit push --pr`, como explica CONTRIBUTING.md.
form.license: Licencia
help.license: La licencia que ya tienen los textos. Si no está en la lista o no la conoces, abre una incidencia normal.
form.variety: Variedad
help.variety: El país con dos mayúsculas, como MX o AR. Déjalo vacío si hay varios.
form.credit: Quién escribió o recopiló los textos
help.credit: Así aparecerá el crédito en la ficha del dataset.
form.consent: Consentimiento
help.consent: Cómo aceptaron este uso quienes escribieron los textos, o por qué no hace falta su permiso.
form.purpose: Para qué sirve la colección
help.purpose: Una o dos frases para la ficha.
form.column: Columna con el texto
help.column: Solo para una hoja de cálculo o una tabla.
form.agreement: Permiso
help.agreement: Puedo compartir estos textos con esta licencia y entiendo que se publicarán y servirán para entrenar modelos.
problem.title: Avisar de un problema o pedir una retirada
problem.description: Un dataset o un modelo contiene algo erróneo, dañino o tuyo.
problem.repo: Dataset o modelo
problem.what: Qué ocurre
problem.help: Indica dónde está. No pegues datos personales ni adjuntes archivos o capturas, porque esta página es pública.
mistake.empty: Falta esta respuesta.
mistake.long: La respuesta es demasiado larga. No debe pasar de 2000 caracteres.
mistake.twice: Este encabezado aparece dos veces. Borra la copia que está dentro de otra respuesta.
mistake.link: Pon un solo enlace que empiece por `https://`, sin contraseña y sin más palabras.
mistake.private: Este enlace solo funciona en un equipo o en una red privada. Pon un enlace público o, para tus propios archivos, usa `hubkit dataset build` y `hubkit push --pr`.
mistake.viewer: Este enlace abre un visor, no el archivo. Pon un enlace que lo descargue o, para tus propios archivos, usa `hubkit dataset build` y `hubkit push --pr`. No lo adjuntes aquí.
mistake.license: Escribe una de las licencias del formulario, como `cc-by-4.0`.
mistake.variety: Escribe el país con dos mayúsculas, como `MX`, o déjalo vacío.
mistake.agreement: Marca la casilla si es cierto. Sin ella no se pueden publicar los textos.
mistake.taken: Ya hay una colección con este nombre. Elige otro.
reply.attachment: "**Esta incidencia tiene un archivo adjunto, y ese archivo ya es público**, tal como está, sin quitarle nada privado. No se ha abierto ni se hará un dataset con él."
reply.removal: "Si contiene algo privado: elige **Edit** en el menú **···** de tu mensaje y borra el enlace; después pide al equipo que elimine la incidencia entera, porque el historial de ediciones conserva el enlace. GitHub puede seguir entregando el archivo a quien tenga el enlace, así que pide también a <https://support.github.com> que lo borre, e indícales el enlace."
reply.own_files: "Para aportar tus propios archivos, crea el dataset en tu equipo con `hubkit dataset build`, lee el resultado y envíalo con `hubkit push --pr`. El formulario solo acepta un enlace público o un dataset de Hugging Face."
reply.mistakes: "¡Gracias! Hay que cambiar algunas respuestas:"
reply.edit: Elige **Edit** en el menú **···** de tu mensaje y corrígelas. Se comprobará de nuevo al guardar.
reply.waiting: "¡Gracias! El formulario está completo. Cuando alguien del equipo ponga la etiqueta `approved` (de nuevo, si ya está puesta), se convertirá en esta receta:"
reply.proposed: "La propuesta ya es una pull request, y sus textos se publicarán cuando se fusione:"
pull.title: Añadir el dataset
pull.body: Esta receta viene de un formulario. Deja que se ejecute el flujo Check y lee su resumen antes de fusionar.
check.none: No ha cambiado ninguna receta, y todas son válidas.
check.sample: "**Esta revisión es de una muestra**: unos {megabytes} MB del principio de las fuentes nuevas. Las cifras publicadas serán otras."
check.trimmed: El modelo se recortó con este texto. Indica que la receta funciona; la ejecución real puede conservar otros tokens.
check.trial: Un entrenamiento de prueba de {steps} pasos terminó bien. Indica que la receta funciona; no dice nada de la calidad del modelo.
check.failed: La receta falló.
settings.public: si los datasets propuestos y el catálogo son visibles para todo el mundo
settings.catalog: el Space que enumera lo publicado; null para no tenerlo
settings.keyless: publicar los datasets como Trusted Publisher, sin guardar un token
settings.sample: cuánto texto procesa la comprobación de una pull request
settings.runner: las etiquetas de tu runner con GPU, o hf-jobs
settings.flavor: el hardware, con hf-jobs
settings.slice: cuánto se entrena cada noche
settings.save_every: lo máximo que se pierde si algo se cae
settings.revisions: publicar los pesos de cada tramo, aún sin evaluar, como rama step-N
example.corpus: Solo un dataset. Copia esto en recipes/ y completa el enlace, el crédito y la licencia.
example.model: Un modelo entrenado una hora con un dataset publicado. Copia esto en recipes/ e indica el dataset.
example.license: la licencia de los textos, como cc-by-4.0; nunca se adivina
