- insert:
    - id: sitehand
      name: dsh-sitehand
