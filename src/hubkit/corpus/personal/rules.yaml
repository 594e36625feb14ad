# Personal data that looks the same in every language. A pack's personal.yaml has the same form and adds to this.
# Where matches overlap, the kind is that of the first rule, and a pack's rules come first.
cues:
  phone: 'tel|tele?ph?one?|phones?|mobile|cell(?!\.\d)|fax|wh?at?s+ ?app?|whats|whatsup|wa\.me|telegram|viber|sms|(?:call|text) (?:me|us)|my number'
  ip_address: 'ip|ipv4|dns|host'
  bank_card: 'visa|mastercard|amex|credit card'
  iban: 'iban'
not_after: '[$€£¥₹₲₡−]|usd|eur|isbn(?:-1[03])?|issn|doi|pmid|(?:page|old|rev|doc)?id|ref|pp?|costs?|price|lotto|bingo|serial|order|invoice'
not_before: '[$€£¥₹%]|usd|eur|[kcm]?m[23²³]?|k?g|[kmg]?hz|[kmg]?b|bytes|s'
links:
  secret: '\w*token|\w*secret|\w*password|passwd|pwd?|pass|passcode|pin|otp|jwt|signature|sig|hmac|credentials?|(?:api|access|auth|resource|rl) ?key|(?:aws|google) access'
  secret_if_long: 'key|code|auth|authorization|\w*sess(?:ion)?(?:id)?|sid|ticket|invite|invitation|reset|verify|verification|confirmation|activation|nonce|hash|tk'
  actions: '(?:password)?reset(?:password)?|recover|invit(?:es?|ations?)|join(?:chat)?|shared_invite|verify|verification|confirm(?:ation)?|activat(?:e|ion)|magic|unsubscribe|webhooks?|token'
  invitations: '(?:chat\.whatsapp\.com/(?:invite/)?|t\.me/(?:\+|joinchat/)|discord(?:\.gg|(?:app)?\.com/invite)/|signal\.group/#|meet\.google\.com/|hooks\.slack\.com/services/\w+/\w+/|mega\.nz/\w{4,6}/[\w-]{1,20}#)([\w-]{5,})'
headings:
  fillers: 'the|a|an|of|and|or|s|what|is|please|enter|write|type in|full|complete|first|last|middle|real|legal|preferred|optional|required|number|no|nr|num|contact|personal|private|current|main|primary|postal|mailing|street|work|hash|hashed'
  yours: 'your|my|his|her'
  people: '(?:person|participant|respondent|informant|interviewee|interviewer|speaker|narrator|storyteller|consultant|contributor|volunteer|collector|translator|transcriber|annotator|reviewer|author|writer|student|pupil|teacher|patient|doctor|customer|client|employee|member|applicant|candidate|owner|sender|recipient|parent|mother|father|guardian|child|spouse|partner|friend|witness|guest|donor)s?'
  things: 'file|book|scientific|common|place|town|city|country|school|company|product|brand|model|type|kind|subject|body|text|content|message|label|id|count|length|meaning|origin|agent|rating|score|ip|web|url|language|age|gender|role'
cells:
  short: '.{1,60}'
  line: '.{1,120}'
  word: '\S{1,128}'
  email: '\S*@.{1,60}|\S{1,60}|.{1,40}arroba.{1,40}'
  handle: '@?[\w.-]{1,40}'
  date: '\d{1,4}[ ./-].{1,16}[ ./-]\d{1,4}.{0,16}'
  digits: '.{0,24}\d\d.{0,24}'
  number: '\D{0,12}(?:\d[ .,()/-]{0,3}){6}.{0,30}'
  id: '[A-Za-z -]{0,6}[1-9](?:[ .,-]?\d){5}[\w .,-]{0,12}'
  name: '[^\s\d]+(?: [^\s\d]+){0,6}'
  full_name: '\p{Lu}[^\s\d]+(?: [^\s\d]+){0,4} \p{Lu}[^\s\d]+'
# The first rule that fits gives the kind.
columns:
  - {kind: email, by_cells: true, cells: email, heading: 'e ?mails?(?: address)?|mail'}
  - {kind: password, cells: word, heading: 'pass ?(?:words?|phrase|code)|passwd|pwd|api ?key|secret key|access (?:token|key|code)'}
  - {kind: password, ambiguous: true, heading: 'pass|pw|pin|secret'}
  - {kind: user_name, cells: word, heading: 'user ?names?|screen ?name|nick ?name|nick'}
  - {kind: user_name, by_cells: true, cells: handle, heading: '^(?:your )?(?:user|login|handle|instagram|twitter|tiktok|telegram|facebook)(?: handle| account)?$'}
  - {kind: birth_date, cells: digits, heading: 'date of birth|birth ?(?:date|day)|dob|d o b'}
  - {kind: birth_date, by_cells: true, cells: date, heading: 'born|birth'}
  - {kind: phone, cells: number, heading: '(?:tele|cell ?|mobile ?)?phones?(?:number)?|fax'}
  - {kind: phone, by_cells: true, cells: number, heading: 'tel|mobile|cell|whats ?app'}
  - {kind: national_id, cells: number, heading: 'passport|national id|id (?:card|document)|identity (?:card|document|number)|tax id|drivers? (?:s )?licen[cs]e'}
  - {kind: national_id, ambiguous: true, heading: 'id number'}
  - {kind: social_security, cells: number, heading: 'ssn|social security'}
  - {kind: bank_account, cells: number, heading: 'iban|bank account|account number'}
  - {kind: bank_card, cells: number, heading: '(?:credit|debit|bank) card'}
  - {kind: name, cells: name, heading: '(?:first|last|given|family|middle|maiden) ?names?|surnames?|forenames?|[fl]name|be credited'}
  - {kind: name, ambiguous: true, cells: name, heading: '(?:full)?names?'}
  - kind: name
    by_cells: true
    cells: full_name
    heading: '^(?:participant|respondent|informant|interviewee|interviewer|volunteer|student|pupil|teacher|patient|customer|employee|signature|user|contact)$'
  - {kind: address, cells: line, heading: '(?:home|residential) address'}
  - {kind: address, ambiguous: true, cells: line, heading: 'address(?: line)?|street'}
rules:
  - kind: access_token
    near: secret
    pattern: '-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[A-Za-z0-9+/=\s\\]+(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?'
  - kind: access_token
    near: secret
    check: random
    pattern: >-
      (?:hf_|gh[pousr]_|npm_|[sr]k_(?:live|test)_)[A-Za-z0-9]{20,}|(?:github_pat_|glpat-|pypi-|sk-|xox[abprs]-|AIza)[A-Za-z0-9_-]{20,500}|A[KS]IA[A-Z0-9]{16}|(?<![_-])eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*|(?<=Bearer\s)[A-Za-z0-9._~+/=-]{20,}
  - kind: email
    near: at
    check: email
    pattern: '(?<![A-Za-z0-9À-ɏ])[A-Za-z0-9À-ɏ][A-Za-z0-9À-ɏ\u0300-\u036f._%+''-]{0,63}(?:@|%40)(?:[A-Za-z0-9À-ɏ\u0300-\u036f_-]{1,63}\.){1,8}[A-Za-z]{2,24}'
  # In another script. Where words are not spaced, this takes the letters before the address too.
  - {kind: email, near: at, check: email, pattern: '[^\W\x00-ɏ][\w.-]{0,19}(?<![\x00-/:-ɏ])@(?:[\w-]{1,63}\.){1,4}(?:[A-Za-z]{2,24}|[^\W\x00-ɏ]{2,6})'}
  # Written with spaces or words to fool robots. Only common endings count, since "ana @ casa. Luego" is prose.
  - kind: email
    near: at
    pattern: >-
      (?<![A-Za-z0-9À-ɏ])[A-Za-z0-9][A-Za-z0-9À-ɏ._+-]{0,63}(?: ?@ | ?[\[(](?:at|arroba|@)[\])] ?| arroba )(?:[A-Za-z0-9-]{2,63}(?:\.| ?[\[(](?:dot|punto|\.)[\])] ?| punto )){1,4}(?:com|org|net|edu|gob|gov|es|mx|ar|co|cl|pe|uy|cat)(?![A-Za-zÀ-ɏ])(?:\.[a-z]{2}\b)?
  # A mistyped address at a large provider is still somebody's.
  - kind: email
    near: at
    pattern: '(?<![A-Za-z0-9À-ɏ])[A-Za-z0-9][A-Za-z0-9À-ɏ._+-]{0,63}(?:@(?i:gmail|hotmail|outlook|yahoo|icloud)(?: ?[.,] ?(?:com|es))?| @(?i:gmail|hotmail|outlook|yahoo|icloud)\.(?:com|es))(?![A-Za-zÀ-ɏ])(?:\.[a-z]{2}\b)?'
  - {kind: iban, check: iban, pattern: '[A-Za-z]{2}\d\d[ -]?[A-Za-z0-9]{4}(?:[ -]?[A-Z0-9]){7,26}'}
  - {kind: iban, cue: iban, pattern: '[A-Z]{2}\d\d(?:[ -]?\d){12,26}'}
  - kind: bank_card
    check: luhn
    ambiguous: true
    pattern: '(?:[45]\d|2[2-7]|35|6[0245])\d\d(?:[ .-]?\d{4}){3}|3[04678]\d\d[ -]?\d{6}[ -]?\d{4,5}'
  - {kind: bank_card, cue: bank_card, pattern: '\d{4}(?:[ .-]?\d{4}){3}(?:\d{3})?'}
  - {kind: ip_address, cue: ip_address, check: ip_address, pattern: '(?<!\d\.)\d{1,3}(?:\.\d{1,3}){3}(?!\.\d)'}
  - {kind: ip_address, check: unlike_a_section, ambiguous: true, pattern: '(?<!\d\.)\d{1,3}(?:\.\d{1,3}){3}(?!\.\d)'}
  - kind: ip_address
    near: colons
    check: ip_address
    pattern: '(?<![0-9A-Za-z])[23fF][0-9A-Fa-f]{3}(?::[0-9A-Fa-f]{0,4}){1,6}:[0-9A-Fa-f]{1,4}(?![0-9A-Za-z])'
  - {kind: phone, check: international, pattern: '(?:\(?\+ ?\(?|(?<!\d[.,:])\(?00 ?)[1-9](?:[ .()-]{0,3}\d){7,14}'}
  # A chat's mention of somebody who is not among the contacts.
  - {kind: phone, check: not_round, pattern: '(?<=@)(?<![A-Za-z0-9]@)[1-9]\d{8,14}(?![.,]\d)'}
  - {kind: phone, cue: phone, check: not_a_date_or_price, pattern: '(?:\+ ?)?\(?\d(?:[ .()-]{0,3}\d){6,12}'}
  - kind: phone
    check: not_a_date
    ambiguous: true
    pattern: '\(\d{2,4}\) ?(?:15[ -]?)?\d{3,4}[ .-]?\d{4}|\(\d{2,3}\) ?\d{2,3}(?:[ -]\d\d){2,3}|(?:1-)?\d{3}(?:-\d{3}-|\.\d{3}\.)\d{4}|0\d{1,3}-\d{3,4}-\d{4}'
