/** The calls of vtctld that the local cluster answers, apart from those of backups and workflows. */
@NullMarked
package org.shardscope.engine.control.vtctld;

import org.jspecify.annotations.NullMarked;
