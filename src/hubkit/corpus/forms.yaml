# The words of a form's consent and licence columns. A pack's forms.yaml has the same keys, and adds to these.
# Each is a regular expression for whole words, in lower case and without accents or punctuation. Model-written.
consent: >-
  consent(?:s|ed)?|permission|authori[sz](?:e|ed|ation)|opt(?:ed)? in|(?:i|you) (?:accept|allow)|accepts? (?:the )?terms|agreed?$|agrees? (?:to|that|with the terms)|(?:can|may) (?:we|be) (?:\w+ ){0,3}(?:publish|share|use|include)\w*|(?:ok|okay|happy|willing|want) to (?:publish|share)|^publish(?:able)?$|consentiment(?:o)?|autoritz\w+|autorizacao|baimena?
not_consent: '^(?:date|time)|(?:date|time|timestamp|number|id|by|version|signature|signed at)$|newsletter|contacted|receive'
refusal: '(?:not|don t|never) (?:to )?(?:consent|agree|authori[sz]e|accept|allow|want|wish|give|publish|share)|no (?:consent|permission)|opt(?:ed)? out|(?:withdr[ae]wn?|refused?|revoked?) (?:\w+ )?(?:consent|permission)|consent (?:withdrawn|refused|revoked)'
# The last are Guarani, Quechua, Aymara, Basque, Nahuatl, Portuguese and French.
agreed: 'yes|y|true|1|1 0|x|ok|okay|checked|granted|given|of course|(?:i )?(?:agree|accept|consent|authori[sz]e|allow)d?|i (?:give|grant)|hee|ari|jisa|bai|quema|kema|sim|oui'
doubt: 'no|not|don t|never|but|only|except|unless|if|without|provided|as long|maybe|perhaps|later|first|pending|partly|partially|nao|non|nahaniri|mana|ez'
license: '^(?:(?:text|content|data|row) )?licen[cs]es?(?: (?:id|name|type|url))?$|(?:which|what|choose (?:a|the)) licen[cs]e|^(?:llicencia|licenca|lizentzia)$'
public_domain: 'public domain'
reserved: 'all rights reserved'
by: 'by|attribution'
nc: 'nc|non? ?commercial'
sa: 'sa|share ?alike'
nd: 'nd|no ?deriv\w*'
