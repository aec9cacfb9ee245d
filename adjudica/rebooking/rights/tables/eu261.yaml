# Regulation (EC) 261/2004. Dates are inclusive. The reform, Regulation (EU) 2026/2202, applies from 2027-10-23.
terms:
  - since: &start 2005-02-17
    until: &end 2027-10-22
    reference: Regulation (EC) 261/2004 Art 3
    currency: EUR
    short_up_to_km: 1500
    medium_up_to_km: 3500
    short: {amount: 250, halved_up_to_minutes: 120, care_from_minutes: 120, downgrade_percent: 30}
    medium: {amount: 400, halved_up_to_minutes: 180, care_from_minutes: 180, downgrade_percent: 50}
    long: {amount: 600, halved_up_to_minutes: 240, care_from_minutes: 240, downgrade_percent: 75}
    internal_flights_capped: true  # an intra-Community flight is at most medium
    overseas_departments: [GF, GP, MQ, RE, YT]  # exempt from that cap for downgrades
    delay_paid_from_minutes: 180
    delay_refund_from_minutes: 300
    cancelled_if_early_over_minutes: 60
    full_notice_days: 14
    notice_windows:
      - {from_days: 7, early_up_to_minutes: 120, late_under_minutes: 240}
      - {from_days: 0, early_up_to_minutes: 60, late_under_minutes: 120}
    references:
      cancellation: Art 5(1)(c)
      brought_forward: C-263/20 and C-146/20 (brought forward)
      delay: Art 6; C-402/07 and C-11/11 (delay at the final destination)
      denied_boarding: Art 4(3); C-22/11
      downgrade: Art 10(2); C-255/15
      amount: Art 7(1); C-559/16 (distance)
      halving: Art 7(2) (halved)
      refund: Art 8(1)(a) (refund)
      care: Art 9; C-12/11 (care)

# The plausible worth of one unit of the currency, to rank the amounts of regimes that overlap.
euro_rates: {lowest: 1, highest: 1}

territory:
  - places: [AT, BE, CY, CZ, DE, DK, EE, ES, FI, FR, GR, HU, IE, IT, LT, LU, LV, MT, NL, PL, PT, SE, SI, SK]
    since: *start
    until: null
    reference: Art 3(1)
  - {places: [GF, GP, MF, MQ, RE], since: *start, until: null, reference: TFEU Art 355(1)}
  - {places: [YT], since: 2014-01-01, until: null, reference: Decision 2012/419/EU}
  - {places: [BG, RO], since: 2007-01-01, until: null, reference: Treaty of Accession 2005}
  - {places: [HR], since: 2013-07-01, until: null, reference: Treaty of Accession 2011}
  - {places: [GB], since: *start, until: 2020-12-31, reference: Withdrawal Agreement Art 126}
  - {places: [IS, LI, NO], standing: associate, since: *start, until: null, reference: EEA Agreement Annex XIII}
  - {places: [CH], standing: bilateral, since: 2006-12-01, until: null, reference: EU-Swiss Air Transport Agreement}
  - {places: [GG, GI, IM, JE], standing: disputed, since: *start, until: 2020-12-31, reference: Art 1(3); TFEU Art 355}
  # Saint-Barthélemy, northern Cyprus and Svalbard
  - {places: [BL, ECN, LYR], standing: disputed, since: *start, until: null, reference: Art 3(1)}

# "outside" is an extraordinary circumstance.
causes:
  - {causes: [technical], control: within, since: *start, until: *end, reference: "C-549/07, C-257/14 (not extraordinary)"}
  - {causes: [crew], control: within, since: *start, until: *end, reference: C-156/22 (not extraordinary)}
  - {causes: [operational], control: within, since: *start, until: *end, reference: C-394/14 (not extraordinary)}
  - {causes: [overbooking], control: within, since: *start, until: *end, reference: Art 5(3) (not extraordinary)}
  - {causes: [strike_own], control: within, since: *start, until: *end, reference: "C-28/20, C-195/17 (not extraordinary)"}
  - {causes: [strike_external], control: outside, since: *start, until: *end, reference: Art 5(3); C-28/20 (extraordinary)}
  - {causes: [weather, security], control: outside, since: *start, until: *end, reference: Art 5(3); recital 14 (extraordinary)}
  - {causes: [bird_strike], control: outside, since: *start, until: *end, reference: Art 5(3); C-315/15 (extraordinary)}
  - {causes: [lightning], control: outside, since: *start, until: *end, reference: Art 5(3); C-399/24 (extraordinary)}
  - {causes: [airport], control: outside, since: *start, until: *end, reference: "Art 5(3); C-159/18, C-501/17 (extraordinary)"}
  - {causes: [airport_staff], control: outside, since: *start, until: *end, reference: Art 5(3); C-405/23 (extraordinary)}
  - {causes: [passenger], control: outside, since: *start, until: *end, reference: Art 5(3); C-74/19 (extraordinary)}
  - {causes: [hidden_defect], control: outside, since: *start, until: *end, reference: Art 5(3); C-411/23 (extraordinary)}
  - {causes: [atc], control: disputed, since: *start, until: *end, reference: C-108/26 (the underlying reason decides)}
