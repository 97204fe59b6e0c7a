title: spacy-learner
description: >
  Trains and evaluates every model of spacy-learner. `spacy project assets` downloads the public data; to use a local
  copy instead: `spacy project run all . --vars.data FOLDER`.

vars:
  data: assets
  version: 0.1.0
  ellipse: https://raw.githubusercontent.com/scrosseye/ELLIPSE-Corpus/b5f4469611d2596810d31d1a60921e54ce97ad07

directories: [assets, corpus, training, metrics, packages]

assets:
  - dest: assets/essays/ELLIPSE_Final_github_train.csv
    url: ${vars.ellipse}/ELLIPSE_Final_github_train.csv
    description: ELLIPSE training essays (Crossley et al. 2023), CC BY-NC-SA 4.0
  - dest: assets/essays/ELLIPSE_Final_github_test.zip
    url: ${vars.ellipse}/ELLIPSE_Final_github_test.zip
    checksum: 048e4b749496d21eac38d75e77e09c6c
    description: ELLIPSE test essays, of which we use half

workflows:
  all: [convert, train, evaluate, train-shipped, package]
  samples: [samples-train, samples-analyze]

commands:
  - name: convert
    help: Check the ELLIPSE essays and split them
    script: ["python scripts/convert_essays.py '${vars.data}/essays' corpus/essays"]
    deps: ["${vars.data}/essays", scripts/convert_essays.py]
    outputs: [corpus/essays]

  - name: train
    help: Train the fast scorer without the 1,000 test essays
    script:
      - >-
        python -m spacy train configs/scorer.cfg --output training/fast
        --paths.train corpus/essays/train.spacy --paths.dev corpus/essays/test.spacy
        --components.proficiency_scorer.method.pretrained false
    deps: [corpus/essays, configs/scorer.cfg]
    outputs: [training/fast/model-last]

  - name: evaluate
    help: Score the test essays
    script:
      - python -m spacy evaluate training/fast/model-last corpus/essays/test.spacy --output metrics/fast.json
      - python -m json.tool metrics/fast.json
    deps: [training/fast/model-last, corpus/essays]
    outputs: [metrics/fast.json]

  - name: train-shipped
    help: Fit the shipped fast scorer on all 5,160 essays (the figures that this prints are not held out)
    script:
      - >-
        python -m spacy train configs/scorer.cfg --output training/fast-shipped
        --paths.train corpus/essays/all.spacy --paths.dev corpus/essays/test.spacy
        --components.proficiency_scorer.method.pretrained false
      - python scripts/copy_folder.py training/fast-shipped/model-last/proficiency_scorer spacy_learner/scoring/weights/fast
    deps: [corpus/essays, configs/scorer.cfg]
    outputs: [training/fast-shipped/model-last, spacy_learner/scoring/weights/fast]

  - name: package
    help: Make an installable spaCy package of the shipped pipeline
    script:
      - >-
        python -m spacy package training/fast-shipped/model-last packages
        --name learner_scorer --version ${vars.version} --build wheel --force
    deps: [training/fast-shipped/model-last]
    outputs: ["packages/en_learner_scorer-${vars.version}"]

  - name: samples-train
    help: Train a scorer on the model-written samples, offline
    script:
      - >-
        python -m spacy train configs/scorer.cfg --output training/samples --vars.targets '["mark"]'
        --paths.train assets/samples/marked.csv --paths.dev assets/samples/marked.csv
    deps: [assets/samples/marked.csv, configs/scorer.cfg]
    outputs: [training/samples/model-last]

  - name: samples-analyze
    help: Measure and score the sample essays with that scorer
    script:
      - python -m spacy_learner analyze assets/samples/essays --model training/samples/model-last --output metrics/samples.csv
    deps: [training/samples/model-last, assets/samples/essays]
    outputs: [metrics/samples.csv]
