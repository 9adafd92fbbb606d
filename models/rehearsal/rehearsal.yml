models:
  - name: rehearsal_answer
    config:
      post_hook: "{{ liftwell.forget_rehearsal() }}"
