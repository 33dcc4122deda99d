package io.offsetlab.internal.verdict;

import io.offsetlab.internal.history.RecordSet;

/** Some records that met one fate for one cause, given in a sentence. */
public record Finding(Fate fate, RecordSet records, String cause) {}
