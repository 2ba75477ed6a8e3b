/** The classic ObjectId and its generator, on the JDK alone. */
@NullMarked
package io.github.oidmint.id;

import org.jspecify.annotations.NullMarked;
