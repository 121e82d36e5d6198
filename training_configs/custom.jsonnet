// Frames of your own. lib/custom.libsonnet has the other arguments, such as `ontology` and `base`.
local custom = import 'lib/custom.libsonnet';

custom(annotations=std.extVar('ANNOTATIONS'), language='en')
