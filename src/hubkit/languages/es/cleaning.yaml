# Lines that a web site adds to every page, as regular expressions that ignore letter case.
# Each must match from the start of a line, and only lines of up to 400 characters are tried.

# Removed by default: a whole notice, which running prose does not begin a line with.
boilerplate:
  - '(est[ea] (sitio|página|web|portal)( web)? (utiliza|usa|emplea)|utilizamos|usamos|empleamos) (las |unas )?cookies (propias|para|de terceros|y |con el|que ).*'
  - '(acept(ar|o)|rechazar|configurar|gestionar) (todas )?(las )?cookies\W*'
  - '(al|si) (continuar|continúas?|sigues?|seguir) navegando.*cookies.*'
  - '((©|\(c\)|copyright).{0,100})?todos los derechos reservados\W*'
  - '(por favor,? )?(activ[ae]|habilit[ae]|(necesitas?|debes?) (activar|habilitar|tener)) (el )?javascript (para|en (tu|su) navegador).*'
  - '(saltar|ir) al contenido( principal)?\W*'
  - 'tu dirección de correo electrónico no será publicada.*'
  - '(error )?404\W+(página )?no encontrada\W*'
  - 'suscr[ií]b[ea](te|se) a nuestr[oa] (boletín|newsletter).*'
  - 'compart(ir|e)( esto)? en (facebook|twitter|whatsapp|linkedin|telegram)(\W+(y |compartir |en )*(facebook|twitter|x|whatsapp|linkedin|telegram))*\W*'

# Removed by the web preset too: in a book or a manual these can be the text.
web_boilerplate:
  - '(leer|ver|saber|cargar) más\W*'
  - '(iniciar sesión|inicia sesión|regístrate|cerrar sesión|menú|inicio|buscar|publicidad|volver arriba)\W*'
  - '(aviso legal|política de (privacidad|cookies)|términos y condiciones|mapa del sitio)\W*'
  - '(deja|escribe) (un|tu) comentario\W*'
  - '(también )?te puede interesar.*'
  - '(artículos|noticias|entradas) relacionad[oa]s\W*'
  - 'síguenos en .*'
  - 'haz clic aquí.*'
