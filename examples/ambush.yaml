# Will this ambush kill my party? Positions are in metres; the hidden show themselves when they strike.
ruleset: malleus
name: Ambush on the forest road
combatants:
  - {id: astrid, name: Astrid, side: party, preset: knight, position: {x: 0, y: 0}}
  - {id: signe, name: Signe, side: party, preset: duellist, position: {x: -2, y: 0}}
  - id: torkel
    name: Torkel
    side: party
    preset: sorcerer
    position: {x: -4, y: 1}
    wounds: 3 # from the last fight
  - {id: chief, name: Robber chief, side: robbers, preset: highwayman, position: {x: 8, y: 0}}
  - {id: left, side: robbers, preset: bandit, position: {x: 3, y: 5}}
  - {id: right, side: robbers, preset: bandit, position: {x: 3, y: -5}}
  - id: lookout
    name: Lookout
    side: robbers
    preset: crossbowman
    hidden: true
    position: {x: -5, y: 20}
    sheet:
      skills: {crossbow: 11}
