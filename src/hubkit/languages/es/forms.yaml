# The words of a form's consent and licence columns. corpus/forms.py explains the keys. Model-written.
consent: >-
  consentimiento|consient[eoa][sn]?|consintio|autoriz(?:o|as?|an|amos|acion|ad[oa]|ar)|acept(?:o|as?|an|amos|acion)|permiso|permit(?:o|es?|is)|de acuerdo (?:\w+ ){0,8}(?:publi|compart|difund|us[eoa]|termino|condicion)\w*|(?:podemos|puedo|puede[ns]?|quieres?|deseas?) (?:\w+ ){0,4}(?:publi(?:car|cad|que)|compartir|compart[ai]d|difundi|usar|utilizar|incluir)\w*|^publica(?:r|ble)$|cedo|cesion de derechos
not_consent: '^(?:fecha|hora|numero|n|firma|version)|(?:fecha|por)$|boletin|recibir|contacten|contactad[oa]'
refusal: 'no (?:l[oae] |se |me |te )?(?:autoriz|acept|consient|permit|quier|dese|publi|compart|doy|das?\b|est(?:oy|as?) de acuerdo)\w*|sin (?:consentimiento|autorizacion|permiso)|(?:retir|revoc|nieg|rechaz)\w+ (?:\w+ )?(?:consentimiento|autorizacion|permiso)'
agreed: 'si$|s$|si (?:l[oa] )?(?:autorizo|acepto|consiento|permito|quiero|deseo|doy|estoy|claro|por supuesto|puede[ns]?|de acuerdo)|verdadero|vale|claro|por supuesto|(?:yo )?(?:l[oa] )?(?:autorizo|acepto|consiento|permito)|doy (?:mi )?(?:permiso|consentimiento|autorizacion)|autoriza(?:d[oa])?|acepta(?:d[oa])?|(?:estoy )?(?:totalmente )?de acuerdo|conforme|otorgado|concedido'
doubt: 'nunca|ni|pero|solo|solamente|unicamente|excepto|salvo|menos|sin|siempre|cuando|mientras|condicion|aunque|quiza|quizas|tal vez|depende|pendiente|despues|luego|antes|parcial\w*|en parte|si (?:me|se|cambia|quita|borra)\w*'
license: '^(?:tipo de )?licencias?(?: (?:de uso|de publicacion|elegida|de(?:l| la| los| tu) (?:texto|obra|dato|contenido)s?))?$|(?:que|cual|(?:elige|elija|escoge|selecciona)(?: una| la)?) licencia|^derechos de (?:autor|uso)$'
public_domain: 'dominio publico'
reserved: '(?:todos los )?derechos reservados'
by: 'atribucion|reconocimiento'
nc: 'no ?comercial(?:es)?|sin (?:uso|fines) comercial(?:es)?'
sa: 'compartir ?igual|licenciamiento reciproco'
nd: 'sin ?(?:obras? ?)?derivadas?|no ?derivadas?'
