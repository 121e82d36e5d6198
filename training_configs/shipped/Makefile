# Makes both English models from public sources, in the current folder. After a stop, run it again.
# With -j, several files are taught at once. docs/making-models.md describes each step.

ALLENNLP ?= allennlp
# More flags for each command, such as --copies DIR, an override of trainer.cuda_device, --cuda-device.
GET_FLAGS ?=
TRAIN_FLAGS ?=
TEACH_FLAGS ?=

CONFIGS := $(dir $(lastword $(MAKEFILE_LIST)))
CORPUS_NAMES := framenet dm craft ewt propbank-frames propbank-examples joined implied-agents \
  status litbank gap stories lessons
# Only a corpus of whole documents is taught coreference.
SENTENCE_TASKS := frames,propbank,status,syntax,entities
taught/%: TASKS := $(SENTENCE_TASKS)
taught/exemplars/%: TASKS := frames,propbank,status
taught/text/%: TASKS := $(SENTENCE_TASKS),dm,trees,coreference

.PHONY: all
all: english-large.tar.gz english.tar.gz

# Make reads this file as soon as it is made, so it knows the lessons before it teaches them.
# The paths are made relative, since an archive keeps its config, and this folder may be moved.
include corpora.mk
corpora.mk:
	$(ALLENNLP) corpora get $(CORPUS_NAMES) --into corpora $(GET_FLAGS) > absolute.env
	sed "s|$$(pwd -P)/||" absolute.env > corpora.env && rm absolute.env
	echo TAUGHT := corpora/lessons/*/*.jsonl | sed 's,corpora/lessons,taught,g' > $@

english-large/model.tar.gz:
	. ./corpora.env && $(ALLENNLP) train $(CONFIGS)english_large.jsonnet -s $(@D) --recover $(TRAIN_FLAGS)

$(TAUGHT): taught/%: corpora/lessons/% english-large/model.tar.gz
	mkdir -p $(@D)
	$(ALLENNLP) teach $< --model english-large/model.tar.gz --tasks $(TASKS) --min-confidence 0.5 \
	  --output $@ $(TEACH_FLAGS)

english/model.tar.gz: $(TAUGHT)
	. ./corpora.env && TAUGHT_DIR=taught $(ALLENNLP) train $(CONFIGS)english.jsonnet -s $(@D) --recover $(TRAIN_FLAGS)

%.tar.gz: %/model.tar.gz
	$(ALLENNLP) shrink $< --output $@
