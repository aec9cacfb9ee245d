# Air Passenger Protection Regulations, SOR/2019-150. Dates are inclusive. Review the table before moving its end:
# amendments have been proposed.
terms:
  - &first_phase
    since: &start 2019-07-15
    until: 2019-12-14
    reference: APPR (SOR/2019-150)
    currency: CAD
    denied_boarding:
      - {from_minutes: 0, amount: 900}
      - {from_minutes: 360, amount: 1800}
      - {from_minutes: 540, amount: 2400}
    delays: null
    outside_control_refund_over_minutes: null
    references:
      delay: s.12(2), s.12(3), s.19
      denied_boarding: s.12(4), s.20
      downgrade: s.18.1
      refund: s.17, s.18 (refund)
      care: s.14, s.16 (care)
  - &second_phase
    <<: *first_phase
    since: 2019-12-15
    until: 2022-09-07
    delays:
      notice_up_to_days: 14
      large:
        late: [{from_minutes: 180, amount: 400}, {from_minutes: 360, amount: 700}, {from_minutes: 540, amount: 1000}]
        refunded: 400
      small:
        late: [{from_minutes: 180, amount: 125}, {from_minutes: 360, amount: 250}, {from_minutes: 540, amount: 500}]
        refunded: 125
      refund_from_minutes: 180
      care_from_minutes: 120
      care_notice_under_minutes: 720
  - <<: *second_phase
    since: 2022-09-08
    until: &end 2027-10-22
    reference: APPR (SOR/2019-150, as amended 2022-09-08)
    outside_control_refund_over_minutes: 2880

# The plausible worth of one unit of the currency, to rank the amounts of regimes that overlap.
euro_rates: {lowest: 0.55, highest: 0.80}

territory:
  - {places: [CA], since: *start, until: null, reference: Canada Transportation Act s.86.11}

causes:
  - {causes: [crew, operational, overbooking], control: within, since: *start, until: *end, reference: s.12 (within the carrier's control)}
  - {causes: [technical], control: safety, since: *start, until: *end, reference: s.11 (required for safety)}
  - causes: [strike_own, strike_external, weather, atc, bird_strike, lightning, airport, security, passenger, hidden_defect]
    control: outside
    since: *start
    until: *end
    reference: s.10 (outside the carrier's control)
