# Chats and transcripts in English. docs/extending.md explains the fields.
marks:
  - 'null|this message was deleted( by .{1,60})?|you deleted this message( as admin)?|waiting for this message.*'
  - '(image|video|audio|sticker|gif|document|media|video note|contact card) omitted'
  - 'missed (group )?(voice|video) call(\W+tap to.*)?|live location shared|poll:\n.*option:.*|event: .*\n.*start.*'
  - '.{1,80} (started|stopped) transcription'
notices:
  - 'messages (and calls|to this \w+) are (now )?(end-to-end encrypted|secured).*'
members:
  - '(.+) (?:was added|left|joined .*|created (?:this )?group.*|changed (?:the|their|this) .*)'
  - '(.+) (?:added|removed) (.+)|your security code with (.+) changed.*'
export_names: ['whatsapp chat (?:with|-) (.+)']
addressed: ['from +(.+?) +to +.+']
and_words: and
particles: of the and
not_names: >-
  mom mum dad mother father aunt auntie uncle grandma grandpa cousin sister brother wife husband mr mrs ms miss dr
  prof teacher boss work home office mobile new group family you your my this tap missed voice video call location
  contact messages disappearing whatsapp meta everyone interview meeting transcript recording
greetings: hello hi thanks welcome
also_words: rose grace hope joy faith bill mark jack frank pat rob sue brown white green black baker smith cook hill
only_capitalised: will may june april august long young day
before_nouns: the an my your his her our their this that some
indefinite: an
roles: interviewer interviewee informant respondent researcher participant speaker patient therapist student
generic_speakers: moderator host guest unknown man woman person user assistant
questions: question answer
participant_fields: name names participants attendees present speakers transcriber
fields: >-
  note notes warning caution important tip hint example examples exercise problem solution explanation definition
  meaning synonyms translation term word usage source author title topic summary description reference figure table
  chapter article section part step from to subject date sent cc bcc reply-to received message-id content-type ps
  time place location duration age address phone email price ingredients directions method instructions serves yield
  syntax parameters returns type value status version option input output text url id chorus verse
  info error debug warn trace critical fatal english spanish monday tuesday wednesday thursday friday saturday sunday
play_lines:
  - '(act|scene) ([ivx]+|\d+|one|two|three|four|five)\b.{0,60}|(cast of )?characters(:.*)?|curtain'
public_titles: ['hansard|congressional record|official report|press (conference|briefing)|house of (commons|lords|representatives)']
public_speakers: ['(senator|minister|prime minister|the president|(mr|madam) (speaker|president))\b.*']
