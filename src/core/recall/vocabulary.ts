// How much a word says before any store is seen. A store of five tips can't tell a common word from a rare one.

/** Words that say nothing of the subject. */
export const STOP_WORDS = `a about above after again all also am an and any anything are as at back be because been before being below
both btw but by can cannot could did didn do does doesn doing don done dont down each either else even ever every few for from fyi
get gets getting go goes going got had has have having he her here him his how i if im in instead into is isn it its itself just let lets ll
like may maybe me might more most much must my need needs no nor not now of off ok okay on once one only onto or other our out over own
please rather re really s same she should so some something still such t than thanks that the their them then there these they this those
though through to too under until up upon us ve very via want wants was way we were what whatever when where whether which while who why will
with without won would yes yet you your
al con de del el en es la las lo los mi mis para por que se su un una y
au aux ce dans des du est et je le les ne pas pour sur une
auch auf das dem den der die ein eine ich ist mit nicht und von wie zu
as da em nao os um uma
в и как к на не о по с что это я`;

/** Words that turn up in any programming task, whatever it is about. */
export const COMMON_WORDS = `add already always another app ask avoid bad better big bit break bug call case change check class clean code command
config const correct create current data default different directly edit empty end error everything example exist explain fail failure false
feature field file find first fix folder full function give good handle help issue keep know last later leave left line list little local long
look lot main make many method missing move name never new next nothing null number old open option part pass people problem project put read
real remove repo repository result return right run say see seem set setting show simple small someone start step stop support sure take team tell
thing think time today true try two type update use user value version week whole work write wrong`;

/** On each line, the first word stands for the others: abbreviations, and what people say for the same thing. */
export const SYNONYMS = `dependency dep deps
database db
postgres postgresql pg psql
kubernetes k8s kubectl
typescript ts
javascript js
python py python3
mongodb mongo
configuration config cfg conf
environment env
authenticate auth authentication login signin
repository repo
directory dir folder
production prod
development dev
index idx indexes indices
image img
certificate cert
variable var
argument arg
parameter param
function func fn
message msg
package pkg
library lib
service svc
request req
permission perm
transaction txn
timezone tz
regex regexp
virtualenv venv
terraform tf
yaml yml
tls ssl
documentation doc docs
migration migrate
docker dockerfile
macos mac osx
windows win32
delete remove wipe purge
slow speed faster quicker slower performance
upgrade bump
mock stub fake
secret credential
memory ram oom
parallel concurrent concurrently
undo revert rollback
hang freeze stuck
flaky intermittent`;
