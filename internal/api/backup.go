package api

import "time"

// Backup answers with a BackupInfo.
var Backup = declare[NoArgs](Tool{
	Name: "backup", Title: "Back up the data and settings", Group: GroupBackup, Effect: Destructive, Command: "backup", Entity: "backup",
	Description: "Save the index, all that users have made and the settings, while searches go on. " +
		"Only the last 3 backups are kept, so do not use it to learn their ids: restore with no backup_id lists them.",
})

// Restore answers with a Restoration or, given no id, with []BackupInfo.
var Restore = declare[RestoreArgs](Tool{
	Name: "restore", Title: "Restore a backup, or list them", Group: GroupBackup, Effect: Destructive, Command: "restore", Entity: "backup",
	Description: "Replace the data and settings of every codebase with a backup's, after backing up the present ones. " +
		"With no backup_id, list the backups and change nothing.",
})

// RestoreArgs are the arguments of restore.
type RestoreArgs struct {
	BackupID string `json:"backup_id" cli:"BACKUP_ID" doc:"Such as backup_20260326_143012; empty to list them"`
}

// A BackupInfo describes one backup.
type BackupInfo struct {
	ID        string    `json:"backup_id"`
	CreatedAt time.Time `json:"created_at"`
	Bytes     int64     `json:"bytes"`
	Path      string    `json:"path"`
}

// A Restoration says what a restore did.
type Restoration struct {
	Restored BackupInfo `json:"restored"`
	// Replaced is the backup that undoes it.
	Replaced        BackupInfo `json:"replaced"`
	SettingsChanged bool       `json:"settings_changed"`
	// SettingsFault says why the backup's settings were not valid, and so were left out.
	SettingsFault string `json:"settings_fault,omitempty"`
}

// ReindexCompare answers with []Comparison or, given list, with []BackupInfo.
var ReindexCompare = declare[CompareArgs](Tool{
	Name: "reindex_compare", Title: "Compare the index with a backup", Group: GroupBackup, Command: "reindex-compare", Entity: "comparison",
	Description: "Show the files that have been added, removed or changed since a backup, and the counts of chunks and symbols then and now.",
})

// CompareArgs are the arguments of reindex_compare.
type CompareArgs struct {
	Backup string `json:"backup" doc:"The backup's id; by default the newest"`
	List   bool   `json:"list" default:"false" doc:"List the backups instead"`
	ReindexTarget
}

// A Comparison says how a codebase's index differs from what it was at a backup.
type Comparison struct {
	Codebase string `json:"codebase"`
	Backup   string `json:"backup_id"`
	// InBackup is false if the codebase was not served then.
	InBackup bool      `json:"in_backup"`
	Then     IndexSize `json:"then"`
	Now      IndexSize `json:"now"`
	Added    []string  `json:"added"`
	Removed  []string  `json:"removed"`
	// Changed files have another text, or were analysed by another version of the parser.
	Changed []string `json:"changed"`
}

// An IndexSize counts what is indexed.
type IndexSize struct {
	Files   int `json:"files"`
	Chunks  int `json:"chunks"`
	Symbols int `json:"symbols"`
}
