/** A real one-node Kafka broker and a small schema registry inside this JVM, for trying things out and for tests. */
@Internal
@NullMarked
package io.github.oidmint.sandbox;

import io.github.oidmint.Internal;
import org.jspecify.annotations.NullMarked;
