@echo off
rem Starts Pannier from the unpacked package.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
"%JAVA%" -XX:+UseSerialGC -Duser.timezone=UTC -Dfile.encoding=UTF-8 %JAVA_OPTS% -jar "%~dp0..\pannier.jar" %*
exit /b %ERRORLEVEL%
