/** Creating, following and steering workflows. */
@NullMarked
package org.shardscope.app.operations.workflow;

import org.jspecify.annotations.NullMarked;
