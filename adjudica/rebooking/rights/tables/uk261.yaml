# Regulation 261/2004 as kept in UK law. Dates are inclusive. Review the table before moving its end.
# Which carriers and airports are the EU's comes from eu261.yaml.
terms:
  - since: &start 2021-01-01
    until: &end 2027-10-22
    reference: UK Regulation 261/2004 Art 3
    currency: GBP
    short_up_to_km: 1500
    medium_up_to_km: 3500
    short: {amount: 220, halved_up_to_minutes: 120, care_from_minutes: 120, downgrade_percent: 30}
    medium: {amount: 350, halved_up_to_minutes: 180, care_from_minutes: 180, downgrade_percent: 50}
    long: {amount: 520, halved_up_to_minutes: 240, care_from_minutes: 240, downgrade_percent: 75}
    internal_flights_capped: false
    overseas_departments: []
    delay_paid_from_minutes: 180
    delay_refund_from_minutes: 300
    cancelled_if_early_over_minutes: 60
    full_notice_days: 14
    notice_windows:
      - {from_days: 7, early_up_to_minutes: 120, late_under_minutes: 240}
      - {from_days: 0, early_up_to_minutes: 60, late_under_minutes: 120}
    references:
      cancellation: Art 5(1)(c)
      brought_forward: C-263/20 and C-146/20 (brought forward; not binding in the UK)
      delay: Art 6; C-402/07, codified by SI 2023/1370 (delay at the final destination)
      denied_boarding: Art 4(3); C-22/11
      downgrade: Art 10(2); C-255/15
      amount: Art 7(1)
      halving: Art 7(2) (halved)
      refund: Art 8(1)(a) (refund)
      care: Art 9 (care)

# The plausible worth of one unit of the currency, to rank the amounts of regimes that overlap.
euro_rates: {lowest: 1.10, highest: 1.30}

territory:
  - {places: [GB], since: *start, until: null, reference: Art 3(1)}
  - {places: [GG, GI, IM, JE], standing: disputed, since: *start, until: null, reference: Art 3(1)}

# "outside" is an extraordinary circumstance.
causes:
  - {causes: [technical], control: within, since: *start, until: *end, reference: "C-549/07, C-257/14 (not extraordinary)"}
  - {causes: [crew], control: within, since: *start, until: *end, reference: "Lipton, [2024] UKSC 24 (not extraordinary)"}
  - {causes: [operational, overbooking], control: within, since: *start, until: *end, reference: Art 5(3) (not extraordinary)}
  - {causes: [strike_own], control: within, since: *start, until: *end, reference: C-195/17 (not extraordinary)}
  - causes: [strike_external, weather, security, bird_strike, lightning, airport, passenger, hidden_defect]
    control: outside
    since: *start
    until: *end
    reference: Art 5(3) (extraordinary)
  - {causes: [atc], control: disputed, since: *start, until: 2023-12-13, reference: Art 5(3); recital 15}
  - {causes: [atc], control: outside, since: 2023-12-14, until: *end, reference: Art 5(3); SI 2023/1370 (extraordinary)}
