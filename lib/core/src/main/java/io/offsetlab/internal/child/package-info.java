/**
 * What runs in the JVM that gets killed. Touches only kafka-clients, the journal format and the
 * interfaces that a loop is written against.
 */
@NullMarked
package io.offsetlab.internal.child;

import org.jspecify.annotations.NullMarked;
