package io.offsetlab.internal.verdict;

import io.offsetlab.Fate;
import io.offsetlab.internal.history.Reading;
import io.offsetlab.internal.history.RecordSet;

/** Some records of one topic and group that met one fate for one cause. */
public record Outcome(Fate fate, Reading reading, RecordSet records, Why why) {}
