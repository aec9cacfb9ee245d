# 14 CFR Parts 250 and 260. Dates are inclusive. Review the table before moving its end:
# the oversales caps are adjusted every two years.
currency: USD

# Refunds
terms:
  - since: null
    until: 2024-10-27
    reference: 49 USC 41712 (refund after a cancellation or significant change; no compensation for either)
    significant_from_minutes: {domestic: 180, international: 360}
    thresholds_binding: false
  - since: 2024-10-28
    until: &end 2027-10-22
    reference: 14 CFR 260.2, 260.6 (refund after a cancellation or significant change; no compensation for either)
    significant_from_minutes: {domestic: 180, international: 360}
    thresholds_binding: true
    added_connection_significant: true

oversales:
  - &oversales
    since: 2011-08-23
    until: 2015-08-24
    reference: 14 CFR 250.5 (caps of 2011)
    unpaid_up_to_minutes: 60
    higher_from_minutes: {domestic: 120, international: 240}
    lower: {percent: 200, cap: 650}
    higher: {percent: 400, cap: 1300}
  - <<: *oversales
    since: 2015-08-25
    until: 2021-04-12
    reference: 14 CFR 250.5 (caps of 2015)
    lower: {percent: 200, cap: 675}
    higher: {percent: 400, cap: 1350}
  - <<: *oversales
    since: 2021-04-13
    until: 2025-01-21
    reference: 14 CFR 250.5 (caps of 2021)
    lower: {percent: 200, cap: 775}
    higher: {percent: 400, cap: 1550}
  - <<: *oversales
    since: 2025-01-22
    until: *end
    reference: 14 CFR 250.5 (caps of 2025)
    lower: {percent: 200, cap: 1075}
    higher: {percent: 400, cap: 2150}

# The plausible worth of one unit of the currency, to rank the amounts of regimes that overlap.
euro_rates: {lowest: 0.70, highest: 1.10}

territory:
  - {places: [US, AS, GU, MP, PR, VI], since: null, until: null, reference: 49 USC 40102(a)}

# The cause matters only for denied boarding.
causes:
  - {causes: [overbooking], control: within, since: null, until: *end, reference: 14 CFR 250.2 (oversale)}
  - causes: [technical, crew, operational, strike_own, strike_external, weather, atc, bird_strike, lightning, airport,
             security, passenger, hidden_defect]
    control: disputed
    since: null
    until: *end
    reference: 14 CFR 250.6 (exceptions, such as a smaller substitute aircraft)
