# A change to one file can break another, so the first two take the whole program: the nearest
# hoyle.toml, or the paths given in `args`. They always run, since `files` never matches a deleted file.
- id: hoyle-check
  name: hoyle check
  description: Find mistakes in Hoyle rules.
  entry: hoyle check
  language: python
  always_run: true
  pass_filenames: false
- id: hoyle-test
  name: hoyle test
  description: Run the scenarios of Hoyle rules.
  entry: hoyle test
  language: python
  always_run: true
  pass_filenames: false
- id: hoyle-fmt
  name: hoyle fmt
  description: Give Hoyle files one style.
  entry: hoyle fmt
  language: python
  files: '(?i)\.hoyle$'
