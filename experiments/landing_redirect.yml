description: A new landing page behind a redirect, which loses visitors
start: 2025-05-05
end: 2025-05-19
control: old_page
variants: {old_page: 1, new_page: 1}
metrics: {primary: [conversion], other: []}
segments: [browser]
