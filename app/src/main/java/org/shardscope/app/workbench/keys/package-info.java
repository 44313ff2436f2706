/** The Workbench's keys. */
@NullMarked
package org.shardscope.app.workbench.keys;

import org.jspecify.annotations.NullMarked;
