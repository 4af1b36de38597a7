package shell

import (
	"strings"
	"sync"
)

// Form says how a flag's argument holds a secret.
type Form uint8

// The forms.
const (
	None       Form = iota
	Password        // -p SECRET or -pSECRET
	Attached        // only -pSECRET: alone, the flag prompts for it
	UserColon       // -u user:SECRET
	UserComma       // -u user,SECRET
	UserPrefix      // -U user%SECRET
	Assignment      // --from-literal name=SECRET
	Cookies         // -b "name=SECRET; other=SECRET"
)

// Program holds the flags of one program that take a secret and whose names do not say so.
type Program map[string]Form

// programs is keyed by a program's name, or by its name and a word that must follow.
var programs = sync.OnceValue(func() map[string]Program {
	all := map[string]Program{}
	add := func(names string, program Program) {
		for name := range strings.SplitSeq(names, ", ") {
			all[name] = program
		}
	}
	add("mysql, mysqldump, mysqladmin, mysqlimport, mysqlcheck, mysqlshow, mysqlpump, mysqlsh, mariadb, mariadb-dump, mariadb-admin, "+
		"7z, 7za, 7zz, rar, unrar", Program{"-p": Attached})
	add("sshpass, mongo, mongosh, mongodump, mongorestore, mongoexport, mongoimport, cqlsh, cypher-shell, couchbase-cli, rabbitmqadmin, "+
		"useradd, usermod, twine, beeline", Program{"-p": Password})
	add("sqlcmd, osql, isql, bcp, tsql, zip, unzip, ipmitool, mosquitto_pub, mosquitto_sub", Program{"-P": Password}) //nolint:misspell // The broker is spelled so.
	add("ldapsearch, ldapadd, ldapmodify, ldapdelete, ldapwhoami, security add-generic-password, security add-internet-password", Program{"-w": Password})
	add("ldappasswd", Program{"-w": Password, "-s": Password, "-a": Password})
	add("redis-cli, valkey-cli, keydb-cli, redis-benchmark", Program{"-a": Password})
	add("snmpwalk, snmpget, snmpset, snmpbulkwalk", Program{"-c": Password, "-A": Password, "-X": Password})
	add("ssh-keygen", Program{"-N": Password, "-P": Password})
	add("plink, pscp, putty", Program{"-pw": Password})
	add("openssl", Program{"-k": Password, "-K": Password})
	add("influx", Program{"-t": Password, "-p": Password})
	add("gh secret", Program{"-b": Password, "--body": Password})
	add("az secret, aws SecureString", Program{"--value": Password})
	add("kubectl secret, oc secret", Program{"--from-literal": Assignment})
	add("curl", Program{"-u": UserColon, "--user": UserColon, "-U": UserColon, "--proxy-user": UserColon, "-b": Cookies, "--cookie": Cookies})
	add("http, https, xh", Program{"-a": UserColon, "--auth": UserColon})
	add("ab", Program{"-A": UserColon, "-P": UserColon})
	add("etcdctl", Program{"--user": UserColon})
	add("skopeo, podman, buildah", Program{"--creds": UserColon, "--src-creds": UserColon, "--dest-creds": UserColon})
	add("lftp", Program{"-u": UserComma})
	add("smbclient, rpcclient, smbget", Program{"-U": UserPrefix, "--user": UserPrefix})
	return all
})

// Name returns the name of the program that a word runs: "mysql" for /usr/bin/mysql.
func Name(word string) string {
	return strings.TrimSuffix(word[strings.LastIndexAny(word, `/\(`)+1:], ".exe")
}

// Lookup returns the flags of a program, or nil if it is not a known one.
func Lookup(name string) Program { return programs()[name] }

// LookupSubcommand is Lookup for a program whose flags take a secret only after that word.
func LookupSubcommand(name, word string) Program {
	switch name {
	case "gh", "az", "aws", "kubectl", "oc", "security":
		return programs()[name+" "+word]
	}
	return nil
}
