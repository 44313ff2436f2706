/** Changing a result's rows: what may be changed, the changes that wait, and their commit. */
@NullMarked
package org.shardscope.app.workbench.edit;

import org.jspecify.annotations.NullMarked;
