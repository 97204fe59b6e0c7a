title: spacy-learner
description: >
  Trains and evaluates every model of spacy-learner. `spacy project assets` downloads the public data; to use a local
  copy instead: `spacy project run all . --vars.data FOLDER`.

vars:
  data: assets
  version: 0.1.0
  gpu: -1
  traits: overall cohesion syntax vocabulary phraseology grammar conventions
  ellipse: https://raw.githubusercontent.com/scrosseye/ELLIPSE-Corpus/b5f4469611d2596810d31d1a60921e54ce97ad07
  aste: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020
  dmaste: https://raw.githubusercontent.com/NJUNLP/DMASTE/a90a5135b631cdb0f540fb80f4532aacadd48836/dataset

directories: [assets, corpus, training, metrics, packages]

assets:
  - dest: assets/essays/ELLIPSE_Final_github_train.csv
    url: ${vars.ellipse}/ELLIPSE_Final_github_train.csv
    description: ELLIPSE training essays (Crossley et al. 2023), CC BY-NC-SA 4.0
  - dest: assets/essays/ELLIPSE_Final_github_test.zip
    url: ${vars.ellipse}/ELLIPSE_Final_github_test.zip
    checksum: 048e4b749496d21eac38d75e77e09c6c
    description: ELLIPSE test essays, of which we use half
  - dest: assets/classification/banking_train.csv
    url: https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/master/banking_data/train.csv
    description: BANKING77 training queries (Casanueva et al. 2020), CC BY 4.0
    extra: true
  - dest: assets/classification/ldcc-20140209.tar.gz
    url: https://www.rondhuit.com/download/ldcc-20140209.tar.gz
    description: livedoor news corpus (RONDHUIT), CC BY-ND 2.1 JP
    extra: true
  - dest: assets/cloze/CLOTH.zip
    description: >-
      CLOTH (Xie et al. 2018), for non-commercial research and for measuring only. Download it from
      https://www.cs.cmu.edu/~glai1/data/cloth/
    extra: true
  - dest: assets/cloze/part5_dev.jsonl
    description: >-
      1,000 TOEIC-style items from https://github.com/wonwooo/ModelForToeic, as JSON Lines. They have no licence, so
      they are for measuring only, from a local copy
    extra: true
  - dest: assets/opinions/laptops_train.txt
    url: ${vars.aste}/14lap/train_triplets.txt
    description: ASTE-V2 (Xu et al. 2020, on SemEval 2014), for measuring only
    extra: true
  - dest: assets/opinions/laptops_dev.txt
    url: ${vars.aste}/14lap/dev_triplets.txt
    extra: true
  - dest: assets/opinions/laptops_test.txt
    url: ${vars.aste}/14lap/test_triplets.txt
    extra: true
  - dest: assets/opinions/restaurants_train.txt
    url: ${vars.aste}/14res/train_triplets.txt
    extra: true
  - dest: assets/opinions/restaurants_dev.txt
    url: ${vars.aste}/14res/dev_triplets.txt
    extra: true
  - dest: assets/opinions/restaurants_test.txt
    url: ${vars.aste}/14res/test_triplets.txt
    extra: true
  - dest: assets/opinions/electronics_train.txt
    url: ${vars.dmaste}/electronics/train.txt
    description: DMASTE (Xu et al. 2023), MIT
    extra: true
  - dest: assets/opinions/electronics_dev.txt
    url: ${vars.dmaste}/electronics/dev.txt
    extra: true
  - dest: assets/opinions/beauty_train.txt
    url: ${vars.dmaste}/beauty/train.txt
    extra: true
  - dest: assets/opinions/beauty_dev.txt
    url: ${vars.dmaste}/beauty/dev.txt
    extra: true
  - dest: assets/opinions/fashion_train.txt
    url: ${vars.dmaste}/fashion/train.txt
    extra: true
  - dest: assets/opinions/fashion_dev.txt
    url: ${vars.dmaste}/fashion/dev.txt
    extra: true
  - dest: assets/opinions/home_train.txt
    url: ${vars.dmaste}/home/train.txt
    extra: true
  - dest: assets/opinions/home_dev.txt
    url: ${vars.dmaste}/home/dev.txt
    extra: true

workflows:
  all: [convert, train, evaluate, train-shipped, package]
  transformer: [convert, train-transformer, train-shipped-transformer]
  finetune: [convert, train-finetuned]
  checks: [convert, train, validity, fairness, probe, learning-curve]
  native-learner: [convert, compare-writers]
  samples: [samples-train, samples-analyze]
  vectors: [vectors-banking-prepare, vectors-banking, vectors-livedoor-prepare, vectors-livedoor]
  cloze: [cloze-generate, cloze-fit, cloze-convert, cloze-evaluate]
  opinions: [opinions-convert, opinions-reviews, opinions-laptops, opinions-restaurants]
  opinions-experiments: [opinions-convert, opinions-compare-sentences, opinions-compare-reviews]
  opinions-transformer: [opinions-convert, opinions-transformer-laptops, opinions-transformer-restaurants]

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

  - name: train-transformer
    help: Train the head on the frozen encoder without the test essays, and score those
    script:
      - >-
        python -m spacy_learner train corpus/essays/train.csv --target ${vars.traits} --method transformer
        --from-scratch --output training/transformer
      - >-
        python -m spacy_learner evaluate corpus/essays/test.csv --target ${vars.traits} --model training/transformer
        --group gender race_ethnicity ses grade --output metrics/transformer.json --report metrics/transformer.html
    deps: [corpus/essays]
    outputs: [training/transformer, metrics/transformer.json]

  - name: train-shipped-transformer
    help: Fit the shipped head on all 5,160 essays
    script:
      - >-
        python -m spacy_learner train corpus/essays/all.csv --target ${vars.traits} --method transformer
        --from-scratch --output training/transformer-shipped
      - >-
        python scripts/copy_folder.py training/transformer-shipped/proficiency_scorer
        spacy_learner/scoring/weights/transformer
    deps: [corpus/essays]
    outputs: [training/transformer-shipped, spacy_learner/scoring/weights/transformer]

  - name: train-finetuned
    help: Fine-tune the whole encoder; with `--vars.gpu 0`, on a GPU
    script:
      - >-
        python -m spacy train configs/scorer_finetune.cfg --output training/finetuned --gpu-id ${vars.gpu}
        --paths.train corpus/essays/train.spacy --paths.dev corpus/essays/test.spacy
    deps: [corpus/essays, configs/scorer_finetune.cfg]
    outputs: [training/finetuned/model-last]

  - name: validity
    help: >-
      Compare the L2SCA measures with reference counts. Needs a local copy of syntax/, which is derived from GUM
      (https://github.com/amir-zeldes/gum) and ELLIPSE
    script: ["python scripts/measure_validity.py '${vars.data}' --output metrics/validity.json"]
    deps: ["${vars.data}/syntax", spacy_learner/measures, spacy_learner/parsing]
    outputs: [metrics/validity.json]

  - name: fairness
    help: The full evaluation of the fast scorer on the test essays, by subgroup
    script:
      - >-
        python -m spacy_learner evaluate corpus/essays/test.csv --target ${vars.traits} --model training/fast/model-last
        --group gender race_ethnicity ses grade --output metrics/fairness.json --report metrics/fairness.html
    deps: [training/fast/model-last, corpus/essays]
    outputs: [metrics/fairness.json]

  - name: probe
    help: >-
      Tamper with test essays, and rank CEFR answers. Needs a local table of those, from
      https://github.com/anaistack/cefr-asag-corpus
    script:
      - python scripts/probe_scorer.py training/fast/model-last corpus/essays/test.csv --output metrics/tampering.json
      - >-
        python scripts/probe_scorer.py fast corpus/essays/test.csv --tampered 0
        --cefr '${vars.data}/essays/cefr_answers.csv' --output metrics/cefr.json
    deps: [training/fast/model-last, corpus/essays, "${vars.data}/essays/cefr_answers.csv"]
    outputs: [metrics/tampering.json, metrics/cefr.json]

  - name: learning-curve
    help: Agreement of a user's scorer, by the number of marked essays
    script:
      - python scripts/learning_curve.py training/fast/model-last corpus/essays/test.csv overall --output metrics/curve.json
    deps: [training/fast/model-last, corpus/essays]
    outputs: [metrics/curve.json]

  - name: compare-writers
    help: Tell edited prose from learners' essays by nearest neighbours. Genre differs too, not only the writer
    script:
      - >-
        python scripts/native_and_learner.py '${vars.data}/syntax/edited_passages.csv' corpus/essays/test.csv
        corpus/native_learner.csv
      - >-
        python -m spacy_learner train corpus/native_learner.csv --target writer --method knn
        --output training/native-learner --plot metrics/native_learner.png
      - >-
        python -m spacy_learner evaluate corpus/native_learner.csv --target writer --method knn --folds 10
        --output metrics/native_learner.json
    deps: ["${vars.data}/syntax/edited_passages.csv", corpus/essays]
    outputs: [training/native-learner, metrics/native_learner.png, metrics/native_learner.json]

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

  - name: vectors-banking-prepare
    help: Tokenise the banking queries, and train word2vec on the essays (needs the extra "vectors")
    script: ["python scripts/prepare_banking.py '${vars.data}' corpus/vectors"]
    deps: ["${vars.data}/classification", "${vars.data}/essays", scripts/prepare_banking.py]
    outputs: [corpus/vectors/banking.csv, corpus/vectors/essays.vec]

  - name: vectors-banking
    help: Does importing words help on short texts? (needs en_core_web_lg)
    script:
      - >-
        python -m spacy_learner vectors evaluate corpus/vectors/essays.vec en_core_web_lg
        corpus/vectors/banking.csv --pretokenized --per-class 3 10 30
        --output metrics/vectors/banking-linear.json --plot metrics/vectors/banking-linear.png
      - >-
        python -m spacy_learner vectors evaluate corpus/vectors/essays.vec en_core_web_lg
        corpus/vectors/banking.csv --pretokenized --per-class 10 --method least-squares --no-rescale
        --output metrics/vectors/banking-plain.json
      - >-
        python -m spacy_learner vectors evaluate corpus/vectors/essays.vec en_core_web_lg
        corpus/vectors/banking.csv --pretokenized --classifier lstm --per-class 10 --epochs 10
        --output metrics/vectors/banking-lstm.json --plot metrics/vectors/banking-lstm.png
    deps: [corpus/vectors/banking.csv, corpus/vectors/essays.vec]
    outputs: [metrics/vectors/banking-linear.json, metrics/vectors/banking-plain.json, metrics/vectors/banking-lstm.json]

  - name: vectors-livedoor-prepare
    help: Tokenise the livedoor articles, and train fastText on a third of them (needs "vectors" and spacy[ja])
    script: ["python scripts/prepare_livedoor.py '${vars.data}' corpus/vectors"]
    deps: ["${vars.data}/classification", scripts/prepare_livedoor.py]
    outputs: [corpus/vectors/livedoor.csv, corpus/vectors/fasttext.bin]

  - name: vectors-livedoor
    help: Does importing words help on long documents, in either direction? (needs ja_core_news_md)
    script:
      - >-
        python -m spacy_learner vectors evaluate corpus/vectors/fasttext.bin ja_core_news_md
        corpus/vectors/livedoor.csv --pretokenized --per-class 30
        --output metrics/vectors/livedoor-into-fasttext-linear.json --plot metrics/vectors/livedoor-into-fasttext-linear.png
      - >-
        python -m spacy_learner vectors evaluate ja_core_news_md corpus/vectors/fasttext.bin
        corpus/vectors/livedoor.csv --pretokenized --per-class 30
        --output metrics/vectors/livedoor-into-chive-linear.json --plot metrics/vectors/livedoor-into-chive-linear.png
      - >-
        python -m spacy_learner vectors evaluate corpus/vectors/fasttext.bin ja_core_news_md
        corpus/vectors/livedoor.csv --pretokenized --classifier lstm --per-class --epochs 3 --max-tokens 150
        --output metrics/vectors/livedoor-into-fasttext-lstm.json --plot metrics/vectors/livedoor-into-fasttext-lstm.png
      - >-
        python -m spacy_learner vectors evaluate ja_core_news_md corpus/vectors/fasttext.bin
        corpus/vectors/livedoor.csv --pretokenized --classifier lstm --per-class --epochs 3 --max-tokens 150
        --output metrics/vectors/livedoor-into-chive-lstm.json --plot metrics/vectors/livedoor-into-chive-lstm.png
    deps: [corpus/vectors/livedoor.csv, corpus/vectors/fasttext.bin]
    outputs:
      - metrics/vectors/livedoor-into-fasttext-linear.json
      - metrics/vectors/livedoor-into-chive-linear.json
      - metrics/vectors/livedoor-into-fasttext-lstm.json
      - metrics/vectors/livedoor-into-chive-lstm.json

  - name: cloze-generate
    help: >-
      Make gap-fill items from edited prose. Needs a local copy of syntax/, which is derived from GUM
      (https://github.com/amir-zeldes/gum)
    script: ["python scripts/generate_cloze.py '${vars.data}/syntax/edited_passages.csv' corpus/cloze/generated"]
    deps: ["${vars.data}/syntax/edited_passages.csv", scripts/generate_cloze.py]
    outputs: [corpus/cloze/generated]

  - name: cloze-fit
    help: Fit the gap-fill solver's shipped weights on those and on the model-written sentence gaps
    script:
      - >-
        python scripts/fit_cloze.py corpus/cloze/generated/forms.jsonl corpus/cloze/generated/passages.jsonl
        corpus/cloze/generated/sentences.jsonl corpus/cloze/generated/words.jsonl assets/samples/cloze-sentences.jsonl
        --output spacy_learner/cloze/weights/solver.json
    deps: [corpus/cloze/generated, assets/samples/cloze-sentences.jsonl, scripts/fit_cloze.py]
    outputs: [spacy_learner/cloze/weights/solver.json]

  - name: cloze-convert
    help: Check CLOTH's validation passages, and draw 100
    script: ["python scripts/convert_cloth.py '${vars.data}/cloze' corpus/cloze/cloth.jsonl --passages 100"]
    deps: ["${vars.data}/cloze", scripts/convert_cloth.py]
    outputs: [corpus/cloze/cloth.jsonl]

  - name: cloze-evaluate
    help: Accuracy, calibration and changed keys found, beside the baseline. Needs local copies of Parts 5 and 6
    script:
      - >-
        python scripts/measure_cloze.py '${vars.data}/cloze/part5_dev.jsonl' '${vars.data}/cloze/part6_dev.jsonl'
        corpus/cloze/cloth.jsonl --output metrics/cloze.json
    deps: ["${vars.data}/cloze", corpus/cloze/cloth.jsonl, spacy_learner/cloze/weights/solver.json]
    outputs: [metrics/cloze.json]

  - name: opinions-convert
    help: Check the labelled opinions, and write them as JSON Lines
    script: ["python scripts/convert_opinions.py '${vars.data}/opinions' corpus/opinions"]
    deps: ["${vars.data}/opinions", scripts/convert_opinions.py]
    outputs: [corpus/opinions]

  - name: opinions-reviews
    help: Train the shipped joint models, with and without dependencies, and measure them
    script:
      - >-
        python -m spacy_learner opinions train corpus/opinions/reviews_train.jsonl --from-scratch
        --output training/opinions/reviews
      - >-
        python scripts/copy_folder.py training/opinions/reviews/opinion_extractor
        spacy_learner/opinions/weights/joint
      - >-
        python -m spacy_learner opinions evaluate corpus/opinions/reviews_dev.jsonl
        --output metrics/opinions/reviews.json
      - >-
        python -m spacy_learner opinions train corpus/opinions/reviews_train.jsonl --from-scratch --no-dependencies
        --output training/opinions/reviews-no-dependencies
      - >-
        python scripts/copy_folder.py training/opinions/reviews-no-dependencies/opinion_extractor
        spacy_learner/opinions/weights/no_dependencies
      - >-
        python -m spacy_learner opinions evaluate corpus/opinions/reviews_dev.jsonl --no-dependencies
        --output metrics/opinions/reviews-no-dependencies.json
    deps: [corpus/opinions]
    outputs: [spacy_learner/opinions/weights, metrics/opinions/reviews.json, metrics/opinions/reviews-no-dependencies.json]

  - name: opinions-laptops
    help: Train the joint model on laptops, from the shipped weights and from scratch, and test both
    script:
      - >-
        python -m spacy train configs/opinions.cfg --output training/opinions/laptops
        --paths.train corpus/opinions/laptops_train.jsonl --paths.dev corpus/opinions/laptops_dev.jsonl
      - >-
        python -m spacy_learner opinions evaluate corpus/opinions/laptops_test.jsonl
        --model training/opinions/laptops/model-last --output metrics/opinions/laptops.json
      - >-
        python -m spacy train configs/opinions.cfg --output training/opinions/laptops-scratch
        --paths.train corpus/opinions/laptops_train.jsonl --paths.dev corpus/opinions/laptops_dev.jsonl
        --components.opinion_extractor.pretrained false
      - >-
        python -m spacy_learner opinions evaluate corpus/opinions/laptops_test.jsonl
        --model training/opinions/laptops-scratch/model-last --output metrics/opinions/laptops-scratch.json
    deps: [corpus/opinions, configs/opinions.cfg, spacy_learner/opinions/weights]
    outputs: [metrics/opinions/laptops.json, metrics/opinions/laptops-scratch.json]

  - name: opinions-restaurants
    help: Train the joint model on restaurants, from the shipped weights and from scratch, and test both
    script:
      - >-
        python -m spacy train configs/opinions.cfg --output training/opinions/restaurants
        --paths.train corpus/opinions/restaurants_train.jsonl --paths.dev corpus/opinions/restaurants_dev.jsonl
      - >-
        python -m spacy_learner opinions evaluate corpus/opinions/restaurants_test.jsonl
        --model training/opinions/restaurants/model-last --output metrics/opinions/restaurants.json
      - >-
        python -m spacy train configs/opinions.cfg --output training/opinions/restaurants-scratch
        --paths.train corpus/opinions/restaurants_train.jsonl --paths.dev corpus/opinions/restaurants_dev.jsonl
        --components.opinion_extractor.pretrained false
      - >-
        python -m spacy_learner opinions evaluate corpus/opinions/restaurants_test.jsonl
        --model training/opinions/restaurants-scratch/model-last --output metrics/opinions/restaurants-scratch.json
    deps: [corpus/opinions, configs/opinions.cfg, spacy_learner/opinions/weights]
    outputs: [metrics/opinions/restaurants.json, metrics/opinions/restaurants-scratch.json]

  - name: opinions-compare-sentences
    help: Do expressions and targets help to find each other? On laptops and restaurants
    script:
      - >-
        python -m spacy_learner opinions experiments corpus/opinions/laptops_train.jsonl corpus/opinions/laptops_dev.jsonl
        --output metrics/opinions/experiments-laptops.json --plot metrics/opinions/experiments-laptops.png
      - >-
        python -m spacy_learner opinions experiments corpus/opinions/restaurants_train.jsonl corpus/opinions/restaurants_dev.jsonl
        --output metrics/opinions/experiments-restaurants.json --plot metrics/opinions/experiments-restaurants.png
    deps: [corpus/opinions]
    outputs: [metrics/opinions/experiments-laptops.json, metrics/opinions/experiments-restaurants.json]

  - name: opinions-compare-reviews
    help: Do expressions and targets help to find each other? On every fourth of the whole reviews
    script:
      - >-
        python -m spacy_learner opinions experiments corpus/opinions/reviews_quarter.jsonl corpus/opinions/reviews_dev.jsonl
        --output metrics/opinions/experiments-reviews.json --plot metrics/opinions/experiments-reviews.png
    deps: [corpus/opinions]
    outputs: [metrics/opinions/experiments-reviews.json]

  - name: opinions-transformer-laptops
    help: Train the transformer model on laptops and test it; with `--vars.gpu 0`, on a GPU
    script:
      - >-
        python -m spacy train configs/opinions_transformer.cfg --output training/opinions/transformer-laptops
        --paths.train corpus/opinions/laptops_train.jsonl --paths.dev corpus/opinions/laptops_dev.jsonl
        --gpu-id ${vars.gpu}
      - >-
        python -m spacy_learner opinions evaluate corpus/opinions/laptops_test.jsonl
        --model training/opinions/transformer-laptops/model-best --output metrics/opinions/transformer-laptops.json
    deps: [corpus/opinions, configs/opinions_transformer.cfg]
    outputs: [training/opinions/transformer-laptops/model-best, metrics/opinions/transformer-laptops.json]

  - name: opinions-transformer-restaurants
    help: Train the transformer model on restaurants and test it; with `--vars.gpu 0`, on a GPU
    script:
      - >-
        python -m spacy train configs/opinions_transformer.cfg --output training/opinions/transformer-restaurants
        --paths.train corpus/opinions/restaurants_train.jsonl --paths.dev corpus/opinions/restaurants_dev.jsonl
        --gpu-id ${vars.gpu}
      - >-
        python -m spacy_learner opinions evaluate corpus/opinions/restaurants_test.jsonl
        --model training/opinions/transformer-restaurants/model-best --output metrics/opinions/transformer-restaurants.json
    deps: [corpus/opinions, configs/opinions_transformer.cfg]
    outputs: [training/opinions/transformer-restaurants/model-best, metrics/opinions/transformer-restaurants.json]
