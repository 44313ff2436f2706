/** The Workbench's keys and commands, and the palette that lists them. */
@NullMarked
package org.shardscope.app.workbench.keys;

import org.jspecify.annotations.NullMarked;
