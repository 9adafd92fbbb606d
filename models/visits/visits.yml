models:
  - name: visits
    description: >
      One row per visitor and finished visit. A visit is the feed's own where it has a `visit_id`, and otherwise
      ends after 30 minutes without an event.
    columns:
      - {name: visitor_id, description: "The person where `identities` names one, and otherwise the feed's id."}
      - {name: visit_id, description: Tells one visitor's visits apart.}
      - {name: started_at, description: "The first event's time, in UTC."}
      - {name: ended_at, description: "The last event's time, in UTC."}
      - {name: closed_at, description: "Half an hour later, when the visit is known to be over."}
      - {name: seconds, description: From the first event to the last.}
      - {name: events, description: Events of any name.}
      - {name: page_views, description: Events named `page_view` or `screen_view`.}
