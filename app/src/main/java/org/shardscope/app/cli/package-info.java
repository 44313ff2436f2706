/** The command line. */
@NullMarked
package org.shardscope.app.cli;

import org.jspecify.annotations.NullMarked;
