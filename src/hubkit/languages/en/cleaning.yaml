# The format is described in the Spanish pack. Sites in every language carry these notices, so all builds use them.
boilerplate:
  - '(this (web ?site|site) uses|we use) cookies (to|for|and|on) .*'
  - '(accept|reject|manage) (all )?cookies\W*'
  - '((©|\(c\)|copyright).{0,100})?all rights reserved\W*'
  - '(please |you need to )?enable javascript (to|in your browser).*'
  - 'skip to (main )?content\W*'
  - '(error )?404\W+(page )?not found\W*'

web_boilerplate:
  - '(read|load|learn) more\W*'
  - '(log in|sign in|sign up|menu|home|search|advertisement|back to top)\W*'
  - '(privacy policy|cookie policy|terms (of use|of service|and conditions))\W*'
  - '(powered by|follow us on|share on) .{0,60}'
