/** What every other package shares. */
@NullMarked
package io.github.oidmint;

import org.jspecify.annotations.NullMarked;
