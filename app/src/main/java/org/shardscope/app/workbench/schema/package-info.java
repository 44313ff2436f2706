/** The schema of a connection, read as it is needed, and the tree that shows it. */
@NullMarked
package org.shardscope.app.workbench.schema;

import org.jspecify.annotations.NullMarked;
