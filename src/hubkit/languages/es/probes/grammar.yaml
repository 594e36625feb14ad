# Minimal pairs that should hold in every variety. The first form is the correct one.
# Nearly every pair has its mirror image, so that always choosing the commoner form scores about one half.
kind: grammar
provenance: Model-written; not yet checked by speakers.
sets:
  - templates:
      - "{Esta|Este} {noun} es muy grande."
      - Vimos una {noun} {pequeña|pequeño}.
      - La {noun} del pueblo es {antigua|antiguo}.
    groups:
      - name: gender agreement
        slots:
          noun: [casa, calle, fuente, torre, iglesia, estación]
  - templates:
      - "{Este|Esta} {noun} es muy grande."
      - Vimos un {noun} {pequeño|pequeña}.
      - El {noun} del pueblo es {antiguo|antigua}.
    groups:
      - name: gender agreement
        slots:
          noun: [mercado, puente, parque, mapa, hotel, teatro]

  - templates:
      - Los vecinos {verb} todos los días.
      - Las hijas del médico {verb} mucho.
      - Mis padres ya no {verb} aquí.
    groups:
      - name: number agreement
        slots:
          verb: [trabajan|trabaja, comen|come, cantan|canta, escriben|escribe, duermen|duerme, leen|lee]
  - templates:
      - El vecino {verb} todos los días.
      - La hija de los médicos {verb} mucho.
      - Mi padre ya no {verb} aquí.
    groups:
      - name: number agreement
        slots:
          verb: [trabaja|trabajan, come|comen, canta|cantan, escribe|escriben, duerme|duermen, lee|leen]

  - templates:
      - Yo siempre {hablo|hablamos} {when}.
      - Nosotros siempre {hablamos|hablo} {when}.
      - Yo nunca {salgo|sale} {when}.
      - Ella nunca {sale|salgo} {when}.
      - Ellos no {descansan|descansamos} {when}.
      - Nosotras no {descansamos|descansan} {when}.
    groups:
      - name: person agreement
        slots:
          when: [por la tarde, los domingos, de noche, en invierno, antes de comer, después del trabajo]

  - templates:
      - Quiero que mi hermano {verb} mañana.
      - Ojalá que la profesora {verb} hoy.
      - Es necesario que Ana {verb} pronto.
    groups:
      - name: mood
        slots:
          verb: [venga|viene, salga|sale, vuelva|vuelve, llegue|llega, trabaje|trabaja, empiece|empieza]
  - templates:
      - Sé que mi hermano {verb} mañana.
      - Es verdad que la profesora {verb} hoy.
      - Está claro que Ana {verb} pronto.
    groups:
      - name: mood
        slots:
          verb: [viene|venga, sale|salga, vuelve|vuelva, llega|llegue, trabaja|trabaje, empieza|empiece]

  - templates:
      - Mi madre {está|es} {state}.
      - Creo que Pedro {está|es} {state}.
      - Ayer la niña {estaba|era} {state}.
    groups:
      - name: ser and estar
        slots:
          state: [en la cocina, durmiendo, de vacaciones, en el hospital, de pie, leyendo un libro]
  - templates:
      - Mi madre {es|está} {identity}.
      - Creo que Pedro {es|está} {identity}.
      - Aquella mujer {era|estaba} {identity}.
    groups:
      - name: ser and estar
        slots:
          identity: [de Colombia, una buena persona, periodista, de otro país, dentista, quien manda]

  - templates:
      - Esa carta {la|lo} {verb} ayer.
      - Ese libro {lo|la} {verb} ayer.
      - Esas fotos {las|los} {verb} ayer.
      - Esos papeles {los|las} {verb} ayer.
      - Ayer {se|le} lo {verb} a mi amigo.
      - Ayer {te lo|lo te} {verb} por fin.
    groups:
      - name: clitics
        slots:
          verb: [compré, vendí, mandé, traje, devolví, entregué]
