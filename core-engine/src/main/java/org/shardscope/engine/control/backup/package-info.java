/** Takes, stores, verifies and restores backups. */
@NullMarked
package org.shardscope.engine.control.backup;

import org.jspecify.annotations.NullMarked;
