#!/usr/bin/env bash
# Makes the archives of a release, and records their answers. Run it once, with that release's
# `allennlp` and `python` on the path:  record.sh FOLDER
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1" && out=$(cd "$1" && pwd)
cd "$(mktemp -d)"
allennlp init .
sample=training_configs/sample

python - <<'PYTHON'
import string, torch
from transformers import BertConfig, BertModel, BertTokenizer

pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation]
pieces += [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase]
BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained("encoder")
torch.manual_seed(0)
sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 64}
config = BertConfig(vocab_size=len(pieces), num_hidden_layers=1, num_attention_heads=2, **sizes)
BertModel(config).save_pretrained("encoder")
PYTHON

cat >small.jsonnet <<'JSONNET'
(import 'training_configs/sample.jsonnet') {
  model+: {
    encoder+: { word_dim: 12, lemma_dim: 4, tag_dim: 4, hidden_dim: 10 },
    frames+: { hidden_dim: 10, rank: 10, targets: { hidden_dim: 6 }, prototypes: {} },
    tasks+: { propbank+: { hidden_dim: 10, rank: 10, roleset_rank: 4 } },
    dm+: { hidden_dim: 10 },
    trees+: { hidden_dim: 10 },
    sieve+: { hidden_dim: 8, rank: 4 },
  },
  trainer+: { num_epochs: 10, optimizer+: { lr: 0.02 } },
}
JSONNET
cat >transformer.jsonnet <<'JSONNET'
(import 'small.jsonnet') {
  vocabulary: { type: 'joint' },
  model+: { encoder: { type: 'transformer', model_name: 'encoder', train_embeddings: false } },
}
JSONNET
cat >pruners.jsonnet <<'JSONNET'
local small = import 'small.jsonnet';
small {
  model: { type: 'joint_parser', encoder: small.model.encoder, pruner: { hidden_dim: 6 } },
  trainer+: { num_epochs: 3 },
}
JSONNET
cat >pruned.jsonnet <<'JSONNET'
(import 'small.jsonnet') {
  model+: { sieve:: null, pruner: { archive: 'pruners.tar.gz' }, tree_decoder+: { grammar: 'grammar.tar.gz' } },
}
JSONNET
cat >fine_tuned.jsonnet <<JSONNET
(import 'training_configs/lib/custom.libsonnet')('$sample/custom/repairs.jsonl', base='plain.tar.gz', epochs=6)
JSONNET

train() { allennlp train "$1" -s "run-$2" && cp "run-$2/model.tar.gz" "$2.tar.gz"; }
train small.jsonnet plain
train training_configs/grammar/sample.jsonnet grammar
for name in transformer pruners pruned fine_tuned; do train $name.jsonnet $name; done
allennlp shrink transformer.tar.gz --output shrunk.tar.gz
allennlp ensemble plain.tar.gz transformer.tar.gz --output ensemble.tar.gz --calibrate-on "$sample/framenet#dev"

for name in plain shrunk pruned fine_tuned ensemble grammar; do
  cp $name.tar.gz "$out"
  allennlp parse "$here/short.txt" --from lines --model $name.tar.gz --output "$out/$name.jsonl.gz"
done
allennlp parse "$here/english.txt" --from lines --output "$out/english.jsonl.gz"
allennlp convert "$out/english.jsonl.gz" --from jsonl --to marked --output "$out/english.marked"
cp "$here/short.txt" . && allennlp parse short.txt --from lines --model plain.tar.gz \
  --workers 1 --shard-size 3 --to conllu --output "$out/shards"
mkdir -p "$out/encoder" "$out/training_configs/lib"
cp encoder/model.safetensors "$out/encoder"
cp training_configs/sample.jsonnet "$out/training_configs"
cp training_configs/lib/experiment.libsonnet "$out/training_configs/lib"
