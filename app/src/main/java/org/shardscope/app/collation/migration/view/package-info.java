/** The Migration check tab. */
@NullMarked
package org.shardscope.app.collation.migration.view;

import org.jspecify.annotations.NullMarked;
