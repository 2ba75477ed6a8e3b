/** The little that oidmint needs from a Confluent-compatible Schema Registry. */
@NullMarked
package io.github.oidmint.registry;

import org.jspecify.annotations.NullMarked;
