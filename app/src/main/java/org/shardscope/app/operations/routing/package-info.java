/** Routing rules and denied tables, and their repair. */
@NullMarked
package org.shardscope.app.operations.routing;

import org.jspecify.annotations.NullMarked;
