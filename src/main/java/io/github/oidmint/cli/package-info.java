/** The command line, with a class for each verb. */
@Internal
@NullMarked
package io.github.oidmint.cli;

import io.github.oidmint.Internal;
import org.jspecify.annotations.NullMarked;
